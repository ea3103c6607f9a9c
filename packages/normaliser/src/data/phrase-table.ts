import { countOf, InputError, type Example, type Log, type Tables, type Term } from '@medvec/sdk';
import type { NormaliserEntry, TableRole } from './entry.js';

export interface PhraseTable {
  paths: string[];
  examples: Example[];
  terms: Term[];
}

const roundedNumber = /^\d([.,]\d+)?E\+\d+$/i;

/** Reads the files of one table of an entry. A terminology needs names, and the others need phrases. */
export async function readPhraseTable(
  role: TableRole,
  paths: string[],
  options: NonNullable<NormaliserEntry['train']>,
  tables: Tables,
  log: Log,
): Promise<PhraseTable> {
  const { concept = 'concept', name = 'name', phrase = 'phrase', columns } = options;
  const isTerminology = role === 'terminology';
  const read: PhraseTable = { paths, examples: [], terms: [] };
  const incomplete: string[] = [];
  for (const path of paths) {
    const table = await tables.open(path, { columns, expect: [concept, name, phrase] });
    const wanted = [
      table.column(concept, [role]),
      table.column(isTerminology ? name : phrase, [role]),
      ...(role === 'train' && (options.name || table.find(name).length > 0)
        ? [table.column(name, [role])]
        : []),
    ];
    for await (const { cells, line } of table.rows(wanted)) {
      const [concept, text, name] = cells;
      if (roundedNumber.test(concept)) {
        const advice = 'A spreadsheet has rounded it. Export the table again, with this column as text.';
        throw table.fault(line, `The concept ${concept} has lost digits. ${advice}`, [role]);
      }
      if (!concept || !text) incomplete.push(`${path}:${line}`);
      else if (isTerminology) read.terms.push({ concept, name: text });
      else read.examples.push({ concept, phrase: text });
      if (concept && name) read.terms.push({ concept, name });
    }
  }
  const needs = `a concept and a ${isTerminology ? 'name' : 'phrase'}`;
  if ((isTerminology ? read.terms : read.examples).length === 0) {
    throw new InputError(`No row of ${paths.join(', ')} has both ${needs}.`, { option: [role, 'path'] });
  }
  if (incomplete.length > 0) {
    log.warn(`Left out ${countOf(incomplete.length, 'row')} of \`${role}\` without both ${needs}.`);
    log.detail(`For example: ${incomplete.slice(0, 3).join(', ')}.`);
  }
  return read;
}
