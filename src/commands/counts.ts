import { countOf, formatCount, smallestCell } from '@medvec/core';
import { Command } from 'commander';
import { shareCounts, type CountsOptions } from '../share-counts.js';
import { positiveInteger, threadsOption, type Terminal } from '../terminal/terminal.js';

export function countsCommand({ controls, say }: Terminal): Command {
  return new Command('counts')
    .description(
      'Counts which concepts occur together, per bin and per patient, and writes a folder that the graph source ' +
        'reads. A pair is written only if enough patients have it. One that nearly all the patients of a concept ' +
        'have is written as a lower bound, so that subtraction shows no small cell.',
    )
    .argument('<file>', 'the experiment, in YAML')
    .option('--source <name>', 'the claims source to count (default: the only one)')
    .requiredOption('--out <dir>', 'a new or empty folder')
    .option('--min-patients <n>', 'the smallest cell, in distinct patients', positiveInteger, smallestCell)
    .option('--everyone', 'count the patients whom the source holds out, too')
    .addOption(threadsOption())
    .addHelpText('after', '\nExample:\n  medvec counts experiment.yaml --source visits --out counts/st-marys')
    .action(async (file: string, options: CountsOptions) => {
      const { concepts, pairs, leftOut, note } = await shareCounts(file, { ...controls, ...options });
      const total = (count: number | string) => (typeof count === 'number' ? formatCount(count) : count);
      say(`Wrote ${countOf(concepts, 'concept')} and ${countOf(pairs, 'pair')} to ${options.out}. ${note}`);
      say(`Concepts left out: ${total(leftOut.concepts)}. Pairs left out: ${total(leftOut.pairs)}.`);
    });
}
