import { countOf, InputError } from '@medvec/core';
import { Command, InvalidArgumentError } from 'commander';
import { expandQuery, saveExpansion } from '../code-lists.js';
import { loadNormaliser } from '../normalise.js';
import { formatCodeList } from '../terminal/code-list.js';
import { adviseOnSystem, collect, fileWithSystem, loadVectors } from '../terminal/concepts.js';
import { systemOption, withVectorOptions, type VectorFlags } from '../terminal/concepts.js';
import { forceOption, type Terminal } from '../terminal/terminal.js';

interface Flags extends VectorFlags {
  seeds?: string[];
  phrase?: string;
  normaliser?: string;
  avoid?: string[];
  hierarchy?: string;
  concepts?: string;
  k: number;
  minSimilarity?: number;
  system?: string[];
  out?: string;
  force?: boolean;
  undotted?: boolean;
  atlas?: string;
  title?: string;
  uri?: string[];
  json?: boolean;
}

export function expandCommand(terminal: Terminal): Command {
  const command = new Command('expand')
    .summary('grow a few codes into a code list')
    .description(
      'Drafts a code list: some seeds with their descendants, and the diagnoses, procedures, drugs and labs ' +
        'nearest to them. Mark the table that it writes with accept or reject, and give it back with --seeds.',
    )
    .argument('<vectors>', 'a file of vectors')
    .argument(
      '[seeds...]',
      'keys, codes, quoted prefixes ("250*"), ranges (410-414), or quoted words of names',
    )
    .option(
      '--seeds <file>',
      'a table with the column `concept`, or a reviewed list; may be repeated',
      collect,
    )
    .option('--phrase <text>', "a seed in someone's own words")
    .option('--normaliser <dir>', 'the saved model that reads the phrase')
    .option('--avoid <seed>', 'concepts to leave out and steer away from; may be repeated', collect)
    .option(
      '--hierarchy <[system=]file>',
      "children and their parents, an OBO file, or OMOP's CONCEPT_ANCESTOR",
    )
    .option('--concepts <file>', "OMOP's CONCEPT, for the ids in --hierarchy")
    .option('-k <n>', 'how many of each code system to propose; 0 lists only the seeds', countArgument, 10)
    .option('--min-similarity <cosine>', 'leave out the concepts that are less near', cosineArgument)
    .addOption(systemOption())
    .option('--out <file>', 'write a .csv table, a .sql condition, or a FHIR ValueSet as .json')
    .addOption(forceOption())
    .option('--undotted', 'write ICD codes without their dots')
    .option('--atlas <file>', "OMOP's CONCEPT: the .json file is then a concept set for ATLAS")
    .option('--title <text>', "the ValueSet's title")
    .option('--uri <system=uri>', 'the URI of a code system in the ValueSet; may be repeated', collect)
    .option('--json', 'print JSON');
  return withVectorOptions(command)
    .addHelpText(
      'after',
      '\nExamples:\n  medvec expand vectors.txt "ICD9CM:250*" --out diabetes.csv\n' +
        '  medvec expand vectors.txt --seeds diabetes.csv -k 0 --undotted --out diabetes.sql',
    )
    .action(async (path: string, seeds: string[], flags: Flags) => {
      const { controls } = terminal;
      const { out, force, undotted, atlas, title, uri = [], concepts: omop } = flags;
      if (out === undefined && (undotted || atlas))
        throw new InputError(`--${undotted ? 'undotted' : 'atlas'} shapes a file. Name it with --out.`);
      if (omop && !flags.hierarchy)
        throw new InputError(
          '--concepts goes with --hierarchy. For a concept set, give the table with --atlas.',
        );
      const space = await loadVectors(path, flags, terminal);
      const query = {
        ...flags,
        seeds,
        seedFiles: flags.seeds,
        normaliser: flags.normaliser ? await loadNormaliser(flags.normaliser, controls) : undefined,
        labels: flags.labels?.map(fileWithSystem),
        hierarchy: flags.hierarchy ? [{ ...fileWithSystem(flags.hierarchy), concepts: omop }] : [],
      };
      const concepts = await expandQuery(space, query, controls).catch(adviseOnSystem);
      if (out !== undefined) {
        const uris = Object.fromEntries(uri.map(splitUri));
        const lacking = await saveExpansion(out, concepts, {
          ...controls,
          force,
          undotted,
          atlas,
          title,
          uris,
        });
        terminal.say(`Wrote ${countOf(concepts.length - lacking.length, 'concept')} to ${out}.`);
      }
      terminal.print(flags.json ? JSON.stringify(concepts, null, 2) : formatCodeList(concepts));
      const isBroad = concepts.filter(({ seed }) => seed).length > seeds.length && !flags.seeds;
      if (isBroad && !flags.labels && !space.counts?.includes(0))
        terminal.say(
          'Codes too rare to have a vector are not listed. To list them, give the code book with --labels.',
        );
    });
}

function countArgument(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, 0 or more.');
}

function cosineArgument(text: string): number {
  if (text.trim() && Math.abs(Number(text)) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be a number from -1 to 1.');
}

function splitUri(text: string): [system: string, uri: string] {
  const [, system, uri] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!uri) throw new InputError(`Write --uri as SYSTEM=URI, not as "${text}".`);
  return [system, uri];
}
