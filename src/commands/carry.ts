import { isReviewTable } from '@medvec/code-lists';
import { countOf, formatCount, InputError } from '@medvec/core';
import { Command } from 'commander';
import { carryList } from '../carry-list.js';
import { collect, fileWithSystem } from '../terminal/concepts.js';
import { forceOption, type Terminal } from '../terminal/terminal.js';
import { formatTable } from '../terminal/text.js';

interface Flags {
  to: string;
  gem: string[];
  seeds?: string[];
  avoid?: string[];
  labels?: string[];
  out?: string;
  force?: boolean;
  undotted?: boolean;
  json?: boolean;
}

export function carryCommand({ controls, print, say }: Terminal): Command {
  return new Command('carry')
    .description(
      'Drafts a code list in the other revision of ICD, from the GEM of each direction. A code that only one direction ' +
        'gives is for review. Mark the table with accept or reject, and give it back with --seeds.',
    )
    .argument('[seeds...]', 'codes, quoted prefixes ("250*"), ranges (410-414) or wildcards (250.x0)')
    .requiredOption('--to <system>', 'ICD10CM, ICD9CM, ICD10PCS or ICD9Proc')
    .requiredOption('--gem <file>', 'a GEM; give it twice, once for each direction', collect)
    .option(
      '--seeds <file>',
      'a table with the column `concept`, or a reviewed list; may be repeated',
      collect,
    )
    .option('--avoid <seed>', 'codes that are not in the list; may be repeated', collect)
    .option('--labels <[system=]file>', 'a table of codes and labels; may be repeated', collect)
    .option('--out <file>', 'write a .csv table, a .sql condition, or a FHIR ValueSet as .json')
    .addOption(forceOption())
    .option('--undotted', 'write the codes without their dots')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nExample:\n  medvec carry 428 --to ICD10CM --gem 2018_I9gem.txt --gem 2018_I10gem.txt --out heart-failure.csv',
    )
    .action(async (seeds: string[], flags: Flags) => {
      const { to, avoid, out, force, undotted } = flags;
      if (out === undefined && undotted)
        throw new InputError('--undotted shapes a file. Name it with --out.');
      const query = {
        seeds,
        avoid,
        to,
        gems: flags.gem,
        seedFiles: flags.seeds,
        labels: flags.labels?.map(fileWithSystem),
      };
      const carried = await carryList(query, { ...controls, out, force, undotted });
      const rows = carried.map(({ key, seed, reason, label }) => [
        key,
        seed ? 'listed' : 'review',
        reason,
        label ?? '',
      ]);
      print(
        flags.json
          ? JSON.stringify(carried, null, 2)
          : formatTable(['Concept', 'Status', 'Reason', 'Label'], rows),
      );

      const open = carried.filter(({ seed }) => !seed).length;
      const isFinal = out !== undefined && !isReviewTable(out);
      say(
        `Listed: ${formatCount(carried.length - open)}. For review: ${formatCount(open)}.${out ? ` Wrote ${out}.` : ''}`,
      );
      if (isFinal && open > 0)
        say(
          `It lacks the ${countOf(open, 'code')} for review, and so misses their patients. Write a .csv file and review it first.`,
        );
    });
}
