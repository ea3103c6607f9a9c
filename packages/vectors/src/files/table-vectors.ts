import type { Table, Tables } from '@medvec/tables';
import { parseCell } from './decimal.js';
import { checkSize, detached, notANumber, type VectorBatch } from './vector-batch.js';

/** One column of keys, and the numbers in a column each, or all in one as a list. */
interface VectorTable {
  table: Table;
  keyColumn: string;
  columns: string[];
}

/** The last is what pandas calls an index in Parquet, where it comes after the columns. */
const keyNames = /^(concept|key|code|cui|word|__index_level_0__)$/i;

export async function* readTableVectors(path: string, tables: Tables): AsyncGenerator<VectorBatch> {
  const { table, keyColumn, columns } = await openVectorTable(path, tables);
  let dimensions: number | undefined;

  for await (const rows of table.batches([keyColumn, ...columns])) {
    const keys: string[] = [];
    let values: Float32Array | undefined;
    for (const { cells, line } of rows) {
      const isList = columns.length === 1 && cells[1].startsWith('[');
      const numbers = isList
        ? cells[1]
            .slice(1, -1)
            .trim()
            .split(/[,\s]+/)
        : cells.slice(1);
      if (dimensions === undefined) checkSize(1, (dimensions = numbers.length), `${path}:${line}`);
      if (numbers.length !== dimensions) {
        throw table.fault(line, `Expected ${dimensions} numbers, but found ${numbers.length}.`);
      }
      if (cells[0] === '') throw table.fault(line, 'This row has no key.');
      values ??= new Float32Array(rows.length * dimensions);
      for (let column = 0, at = keys.length * dimensions; column < dimensions; column++, at++) {
        const text = numbers[column];
        values[at] = parseCell(text);
        if (!Number.isFinite(values[at])) {
          throw table.fault(line, `In column ${columns[isList ? 0 : column]}, ${notANumber(text)}`);
        }
      }
      keys.push(detached(cells[0]));
    }
    if (values && dimensions) yield { keys, values, dimensions };
  }
}

export async function openVectorTable(path: string, tables: Tables): Promise<VectorTable> {
  const table = await openWithHeader(path, tables);
  const columns = table.columns.filter((name) => !/^(label|count)$/i.test(name));
  const keyColumn =
    columns.find((name) => keyNames.test(name)) ?? columns.at((await endsInKeys(table, columns)) ? -1 : 0)!;
  // R and pandas write row numbers in a first column with no name.
  const areRowNumbers = (name: string) => name === table.columns[0] && /^(column1|Unnamed: 0)$/.test(name);
  return {
    table,
    keyColumn,
    columns: dimensionsAmong(columns.filter((name) => name !== keyColumn && !areRowNumbers(name))),
  };
}

/** Where most columns are one numbered series, such as `v1` to `v300`, those are the dimensions, in that order. */
function dimensionsAmong(columns: string[]): string[] {
  const numbered = columns.filter((name) => /^\D*\d+$/.test(name));
  const isSeries = new Set(numbered.map((name) => name.replace(/\d+$/, ''))).size === 1;
  const numberOf = (name: string) => Number(/\d+$/.exec(name)![0]);
  return isSeries && numbered.length > columns.length / 2
    ? numbered.sort((a, b) => numberOf(a) - numberOf(b))
    : columns;
}

/** Whether the first row starts with a fraction and ends in text. */
async function endsInKeys(table: Table, columns: string[]): Promise<boolean> {
  for await (const { cells } of table.rows(columns)) {
    return /^-?\d*[.,]\d/.test(cells[0]) && /^(?!(na|nan|inf)$)\p{L}/iu.test(cells.at(-1)!);
  }
  return false;
}

/** A first row of numbers is a vector, unless they number the columns, as pandas does. */
async function openWithHeader(path: string, tables: Tables): Promise<Table> {
  const table = await tables.open(path);
  const names = table.columns.slice(1);
  const areNumbered = [0, 1].some((first) => names.every((name, index) => name === String(first + index)));
  if (areNumbered || !names.every((name) => /^[-+]?[.,]?\d/.test(name))) return table;
  return tables.open(path, { columns: table.columns.map((_, index) => String(index + 1)) });
}
