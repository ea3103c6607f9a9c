import type { SimilarPatient } from '@medvec/patients';
import { formatShare, InputError, type Embedding } from '@medvec/core';
import { Command, Option } from 'commander';
import { indexPatients } from '../patients.js';
import { collect, named } from '../terminal/concepts.js';
import { patientOptions, withPatientOptions, type PatientFlags } from '../terminal/patients.js';
import { positiveInteger, type Terminal } from '../terminal/terminal.js';
import { formatTable } from '../terminal/text.js';

interface Flags extends PatientFlags {
  patient?: string;
  concept?: string[];
  k: number;
  matches: number;
  json?: boolean;
}

export function similarCommand(terminal: Terminal): Command {
  return withPatientOptions(new Command('similar'))
    .description(
      'Lists the nearest patients by Wasserstein distance between sets of concepts, and which concepts were matched.',
    )
    .addOption(new Option('--patient <id>', 'the patient to search from').conflicts('concept'))
    .option('--concept <concept>', 'search from these concepts instead; may be repeated', collect)
    .option('-k <n>', 'how many patients to list', positiveInteger, 10)
    .option(
      '--matches <n>',
      'how many of the closest matches to show for each; JSON has all',
      positiveInteger,
      10,
    )
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nExample:\n  medvec similar experiment.yaml --vectors vectors.txt --patient 1042 -k 5',
    )
    .action(async (file: string, flags: Flags) => {
      const options = await patientOptions(flags, terminal);
      const query = flags.patient ?? flags.concept?.map((concept) => options.vectors.find(concept));
      if (query === undefined) throw new InputError('Say what to search from, with --patient or --concept.');
      const found = (await indexPatients(file, options)).similar(query, flags);
      const describe = (patient: SimilarPatient) => formatPatient(patient, flags.matches, options.vectors);
      terminal.print(
        flags.json ? JSON.stringify(found, null, 2) : found.map(describe).join('\n\n') || 'There are none.',
      );
    });
}

function formatPatient(
  { patient, side, distance, matches }: SimilarPatient,
  most: number,
  { labels }: Embedding,
): string {
  const rows = matches
    .slice(0, most)
    .map(({ from, to, share, distance }) => [
      formatShare(share),
      distance.toFixed(4),
      from === to ? `both have ${named(from, labels)}` : `${named(from, labels)} → ${named(to, labels)}`,
    ]);
  const more = matches.length > most ? `\nand ${matches.length - most} more` : '';
  return `Patient ${patient}${side ? ` (${side})` : ''}, at ${distance.toFixed(4)}\n${formatTable(['Share', 'Distance', 'Match'], rows)}${more}`;
}
