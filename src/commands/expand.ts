import { systemOf } from '@medvec/codes';
import { countOf, InputError } from '@medvec/core';
import { Command, InvalidArgumentError } from 'commander';
import { expandQuery, saveExpansion } from '../code-lists.js';
import { loadNormaliser } from '../normalise.js';
import {
  collect,
  formatNeighbours,
  loadVectors,
  systemOption,
  withVectorOptions,
  type VectorFlags,
} from '../terminal/concepts.js';
import { forceOption, positiveInteger, type Terminal } from '../terminal/terminal.js';

interface Flags extends VectorFlags {
  phrase?: string;
  normaliser?: string;
  avoid?: string[];
  k: number;
  minSimilarity?: number;
  system?: string[];
  out?: string;
  force?: boolean;
  title?: string;
  uri?: string[];
  json?: boolean;
}

export function expandCommand(terminal: Terminal): Command {
  const command = new Command('expand')
    .summary('grow a few codes into a list of related ones')
    .description(
      'Lists the diagnoses, procedures, drugs and labs nearest to some seeds, as a draft of a code list.',
    )
    .argument('<vectors>', 'a file of vectors')
    .argument('[seeds...]', 'keys, codes, or quoted words of a label')
    .option('--phrase <text>', "a seed in someone's own words")
    .option('--normaliser <dir>', 'the saved model that reads the phrase')
    .option('--avoid <concept>', 'a concept to steer away from; may be repeated', collect)
    .option('-k <n>', 'how many of each code system to list', positiveInteger, 10)
    .option('--min-similarity <cosine>', 'leave out the concepts that are less near', cosineArgument)
    .addOption(systemOption())
    .option('--out <file>', 'write a .csv table, or a FHIR ValueSet as .json')
    .addOption(forceOption())
    .option('--title <text>', "the ValueSet's title")
    .option('--uri <system=uri>', 'the URI of a code system in the ValueSet; may be repeated', collect)
    .option('--json', 'print JSON');
  return withVectorOptions(command)
    .addHelpText(
      'after',
      '\nExample:\n  medvec expand vectors.txt 250.00 250.02 --avoid 250.01 --out diabetes.json',
    )
    .action(async (path: string, seeds: string[], flags: Flags) => {
      const { out, force, title, uri = [] } = flags;
      const space = await loadVectors(path, flags, terminal);
      const normaliser = flags.normaliser
        ? await loadNormaliser(flags.normaliser, terminal.controls)
        : undefined;
      const concepts = await expandQuery(space, { ...flags, seeds, normaliser });
      if (out !== undefined) {
        await saveExpansion(out, concepts, { force, title, uris: Object.fromEntries(uri.map(splitUri)) });
        terminal.say(`Wrote ${countOf(concepts.length, 'concept')} to ${out}.`);
      }
      const grouped = concepts.map((concept) => ({
        ...concept,
        group: concept.seed ? 'Seeds' : systemOf(concept.key) || 'Words',
      }));
      terminal.print(flags.json ? JSON.stringify(concepts, null, 2) : formatNeighbours(grouped));
    });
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
