import type { Tables } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import type { Header } from '@medvec/sdk/tables';
import { columnWords } from '@medvec/sdk/unstable';

const rowsSampled = 2_000;

export interface Column {
  name: string;
  words: string;
  /** One for each row, and undefined where missing. */
  cells: (string | undefined)[];
  filled: string[];
}

/** The first rows of a file. */
export interface Sample {
  header: Header;
  columns: Column[];
}

export async function sampleFile(tables: Tables, path: string): Promise<Sample> {
  const table = await tables.open(path);
  const rows: string[][] = [];
  for await (const { cells } of table.rows(undefined, () => undefined))
    if (rows.push(cells) === rowsSampled) break;
  const columns = table.columns.map((name, index) => {
    const cells = rows.map((row) => (isMissing(row[index]) ? undefined : row[index]));
    return { name, words: columnWords(name), cells, filled: cells.filter((cell) => cell !== undefined) };
  });
  return { header: table, columns };
}

/** The rows of two samples of the same columns, up to the size of one. */
export function poolSamples(first: Sample, second: Sample): Sample {
  if (first.columns[0].cells.length >= rowsSampled) return first;
  const columns = first.columns.map((column, index) => {
    const { cells, filled } = second.columns[index];
    return { ...column, cells: [...column.cells, ...cells], filled: [...column.filled, ...filled] };
  });
  return { ...first, columns };
}

/** Whether nine in ten pass. Real columns hold a few strays. */
export function mostly<Value>(values: Value[], passes: (value: Value) => unknown): boolean {
  return values.length > 0 && values.filter(passes).length >= 0.9 * values.length;
}
