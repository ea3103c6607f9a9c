import type { Table, Tables } from '@medvec/tables';
import { parseCell } from './decimal.js';
import { checkSize, detached, notANumber, type VectorBatch } from './vector-batch.js';

/** Reads a table whose first column holds the keys, and whose others the numbers, or one list of them. */
export async function* readTableVectors(path: string, tables: Tables): AsyncGenerator<VectorBatch> {
  const table = await openVectorTable(path, tables);
  const [keyColumn, ...others] = table.columns;
  const columns = others.filter((name) => !/^(label|count)$/i.test(name));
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
      if (cells[0] === '') throw table.fault(line, 'This row has no key in its first column.');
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

/** A first row of numbers is a vector, unless they number the columns, as pandas does. */
async function openVectorTable(path: string, tables: Tables): Promise<Table> {
  const table = await tables.open(path);
  const names = table.columns.slice(1);
  const areNumbered = [0, 1].some((first) => names.every((name, index) => name === String(first + index)));
  if (areNumbered || !names.every((name) => /^[-+]?[.,]?\d/.test(name))) return table;
  return tables.open(path, { columns: table.columns.map((_, index) => String(index + 1)) });
}
