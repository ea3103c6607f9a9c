import { systemOf } from '@medvec/codes';
import { countOf } from '@medvec/core';
import { Command } from 'commander';
import { findDrift } from '../drift.js';
import {
  loadVectors,
  named,
  systemOption,
  withVectorOptions,
  type VectorFlags,
} from '../terminal/concepts.js';
import { positiveInteger, type Terminal } from '../terminal/terminal.js';

interface Flags extends VectorFlags {
  k: number;
  neighbours: number;
  system?: string[];
  json?: boolean;
}

const neighboursShown = 3;

export function driftCommand(terminal: Terminal): Command {
  const command = new Command('drift')
    .description(
      'Compares two embeddings, such as of two sites or years, on the keys that they share. Lists the concepts ' +
        'whose neighbours changed most, beyond what is usual for concepts as frequent. They need not be aligned.',
    )
    .argument('<first>', 'a file of vectors')
    .argument('<second>', 'another')
    .option('-k <n>', 'how many concepts to list', positiveInteger, 10)
    .option('--neighbours <n>', 'how many neighbours of each to compare', positiveInteger, 10)
    .addOption(systemOption())
    .option('--json', 'print JSON');
  return withVectorOptions(command)
    .addHelpText('after', '\nExample:\n  medvec drift 2019.txt 2020.txt --system ICD10CM')
    .action(async (firstPath: string, secondPath: string, flags: Flags) => {
      const first = await loadVectors(firstPath, flags, terminal);
      const second = await loadVectors(secondPath, flags, terminal);
      const systems = flags.system?.map((name) => first.systemNamed(name));
      const all = await findDrift(first, second, { ...terminal.controls, neighbours: flags.neighbours });
      const listed = all.filter(({ key }) => systems?.includes(systemOf(key)) ?? true).slice(0, flags.k);
      terminal.say(`Compared the ${countOf(all.length, 'concept')} that both have.`);
      if (flags.json) return terminal.print(JSON.stringify(listed, null, 2));

      const labels = new Map([...(first.labels ?? []), ...(second.labels ?? [])]);
      const lines = (verb: string, keys: string[]) =>
        keys.slice(0, neighboursShown).map((key) => `\n  ${verb} ${named(key, labels)}`);
      const changed = listed
        .filter(({ lost }) => lost.length > 0)
        .map(({ key, change, usual, lost, gained }) =>
          [
            `${named(key, labels)}\n  changed by ${change.toFixed(3)}, where ${usual.toFixed(3)} is usual`,
            ...lines('lost  ', lost),
            ...lines('gained', gained),
          ].join(''),
        );
      terminal.print(changed.join('\n\n') || 'No concept has other neighbours.');
    });
}
