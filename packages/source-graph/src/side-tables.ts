import { InputError, type Tables } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import type { Table } from '@medvec/sdk/tables';
import { readCount } from './edges.js';

/** The canonical key of a concept, or of an id, as the edge list writes it. */
type KeyOf = (name: string) => string | undefined;

/** Whether what stands where a count belongs is the name of a column. */
export function isHeading(cell = ''): boolean {
  return /^[\p{L}_#]/u.test(cell) && !isMissing(cell) && !/^inf(inity)?$/i.test(cell);
}

/** A table of two columns. Codes and counts hold digits, and headings seldom do. */
async function openTwoColumns(tables: Tables, path: string, second: string): Promise<Table> {
  const table = await tables.open(path, {
    columns: ['concept', second],
    isHeader: ([first, last]) => !/[\d:]/.test(first) && isHeading(last),
  });
  if (table.columns.length === 2) return table;
  throw new InputError(
    `${path} should have two columns, concept and ${second}, but has ${table.columns.join(', ')}.`,
  );
}

/** The code of each id. */
export async function readIds(tables: Tables, path: string): Promise<Map<string, string>> {
  const table = await openTwoColumns(tables, path, 'code');
  const codes = new Map<string, string>();
  for await (const { cells, line } of table.rows()) {
    const [id, code] = cells;
    const earlier = codes.get(id) ?? code;
    if (earlier !== code) throw table.fault(line, `The id ${id} has two codes, ${earlier} and ${code}.`);
    codes.set(id, code);
  }
  return codes;
}

/** The first name of each key. */
export async function readNames(tables: Tables, path: string, keyOf: KeyOf): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for await (const { cells } of (await openTwoColumns(tables, path, 'name')).rows()) {
    const key = keyOf(cells[0]);
    if (key && cells[1] && !names.has(key)) names.set(key, cells[1]);
  }
  return names;
}

export async function readMentions(tables: Tables, path: string, keyOf: KeyOf): Promise<Map<string, number>> {
  const table = await openTwoColumns(tables, path, 'count');
  const mentions = new Map<string, number>();
  for await (const { cells, line } of table.rows()) {
    const key = keyOf(cells[0]);
    if (key) mentions.set(key, (mentions.get(key) ?? 0) + readCount(table, line, cells[1]));
  }
  return mentions;
}
