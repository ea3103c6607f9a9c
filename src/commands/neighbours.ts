import { resolve } from 'node:path';
import { InputError, nearestFirst } from '@medvec/core';
import { readTypes } from '@medvec/ontologies';
import type { ConceptSpace, NeighbourOptions } from '@medvec/vectors';
import { Command, Option } from 'commander';
import { withFileServices } from '../services.js';
import {
  adviseOnSystem,
  describeLackOfEvidence,
  fileWithSystem,
  formatNeighbours,
  loadVectors,
  named,
  systemOption,
  withVectorOptions,
  type VectorFlags,
} from '../terminal/concepts.js';
import { positiveInteger, type Terminal } from '../terminal/terminal.js';

interface Flags extends VectorFlags {
  k: number;
  system?: string[];
  by?: 'system' | 'type';
  types?: string;
  type?: string;
  json?: boolean;
}

export function neighboursCommand(terminal: Terminal): Command {
  const command = new Command('neighbours')
    .description('Lists the concepts nearest to one, by the cosine of their vectors.')
    .argument('<vectors>', 'a file of vectors, such as embeddings/NAME.txt in a run folder')
    .argument('<concept...>', 'a key, a code in any usual spelling, or words of a label')
    .option('-k <n>', 'how many to list', positiveInteger, 10)
    .addOption(systemOption())
    .addOption(
      new Option('--by <grouping>', 'list k of each code system, or of each type').choices([
        'system',
        'type',
      ]),
    )
    .option('--types <[system=]file>', 'MRSTY.RRF, or a table of concepts and types')
    .option('--type <name>', 'list only concepts of this type')
    .option('--json', 'print JSON');
  return withVectorOptions(command)
    .addHelpText(
      'after',
      '\nExamples:\n  medvec neighbours vectors.txt 250.00 --system NDC\n  medvec neighbours vectors.txt systemic lupus --by system -k 5',
    )
    .action(async (path: string, words: string[], flags: Flags) => {
      const space = await loadVectors(path, flags, terminal);
      const key = space.find(words.join(' '));
      const options = { k: flags.k, system: flags.system, ...(await typeOptions(space, flags, terminal)) };
      const neighbours = space.neighbours(key, options);
      const lack = space.hasEvidence(key) ? undefined : describeLackOfEvidence(key, space);
      if (!flags.json)
        return terminal.print(
          lack ?? `Nearest to ${named(key, space.labels)}\n\n${formatNeighbours(neighbours)}`,
        );
      terminal.print(JSON.stringify(neighbours, null, 2));
      if (lack) terminal.say(lack);
    });
}

async function typeOptions(
  space: ConceptSpace,
  { by, type, types: file }: Flags,
  { controls }: Terminal,
): Promise<NeighbourOptions> {
  if (file === undefined) {
    if (by === 'type' || type !== undefined) throw new InputError('Say where the types are, with --types.');
    return { by };
  }
  const { path, system } = fileWithSystem(file);
  const types = await withFileServices('types', controls, (services) =>
    readTypes({ types: resolve(path), system }, services).catch(adviseOnSystem),
  );
  const typesOf = (key: string) => types.get(key) ?? [];
  const names = [...new Set(space.keys.flatMap(typesOf))];
  if (names.length === 0) throw new InputError(`${path} gives a type to no key, such as ${space.keys[0]}.`);
  if (type === undefined) return { by: by === 'system' ? by : typesOf };

  const wanted = names.find((name) => name.toLowerCase() === type.toLowerCase());
  if (!wanted)
    throw new InputError(
      `No concept has the type "${type}". The nearest: ${nearestFirst(type, names).slice(0, 10).join('; ')}.`,
    );
  return { by: by === 'system' ? by : undefined, where: (key) => typesOf(key).includes(wanted) };
}
