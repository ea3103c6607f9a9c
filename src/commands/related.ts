import { countOf, smallestCell } from '@medvec/core';
import { formatRow } from '@medvec/tables';
import { Command, Option } from 'commander';
import { describeRelated, relatedHeader, relatedRows, type RelatedOptions } from '../related.js';
import { systemOption } from '../terminal/concepts.js';
import { formatRelated } from '../terminal/related.js';
import { forceOption, positiveInteger, threadsOption, type Terminal } from '../terminal/terminal.js';

interface Flags extends RelatedOptions {
  json?: boolean;
  csv?: boolean;
}

export function relatedCommand({ controls, print, say }: Terminal): Command {
  return new Command('related')
    .description(
      'Lists the concepts that share a bag with one more often than by chance, the strongest evidence first, ' +
        'with their patients, their lift, and which came first. Order is not cause.',
    )
    .argument('<file>', 'the experiment, in YAML, or a folder from `medvec counts`')
    .argument('<concept...>', 'each a key, a code in any usual spelling, or quoted words of a label')
    .option('--source <name>', 'the source to count (default: the only one)')
    .addOption(systemOption())
    .option('-k <n>', 'how many to list for each concept', positiveInteger, 10)
    .option('--everyone', 'count the patients who are held out, too')
    .option('--min-patients <n>', 'the smallest cell, in distinct patients', positiveInteger, smallestCell)
    .option('--json', 'print a line of JSON for each concept')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .option('--out <file>', 'write a .csv or .tsv table')
    .addOption(forceOption())
    .addOption(threadsOption())
    .addHelpText(
      'after',
      '\nExamples:\n  medvec related experiment.yaml metformin --system ICD9CM\n' +
        '  medvec related counts/st-marys 250.00 "heart failure" -k 50 --out related.csv',
    )
    .action(async (file: string, concepts: string[], { json, csv, ...options }: Flags) => {
      const found = await describeRelated(file, concepts, { ...controls, ...options });
      const rows = relatedRows(found);
      if (options.out !== undefined) say(`Wrote ${countOf(rows.length, 'pair')} to ${options.out}.`);
      if (json) for (const { concept, related } of found) print(JSON.stringify({ concept, related }));
      else if (csv)
        print(
          [relatedHeader, ...rows]
            .map((row) => formatRow(row))
            .join('')
            .trimEnd(),
          { exact: true },
        );
      else print(formatRelated(found));
    });
}
