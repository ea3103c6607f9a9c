import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { quoteName } from './sql-text.js';
import { createTables } from './tables.js';

/** A reader and a folder for the tests of one file. */
export function useTables({ threads = 1 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-tables-'));
  const tables = createTables({ scratch: folder, threads });
  afterAll(async () => {
    await tables.close();
    rmSync(folder, { recursive: true });
  });
  let files = 0;
  function save(content, name = `${++files}.csv`) {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  const open = (content, hints) => tables.open(save(content), hints);

  async function inOrder(table, onRagged) {
    const rows = [];
    for await (const { cells } of table.rows(undefined, onRagged)) rows.push(cells);
    return rows;
  }
  async function bySql(table) {
    const rows = [];
    for await (const batch of tables.stream(`FROM ${await table.relation()}`)) rows.push(...batch);
    return rows.map((row) => row.map((cell) => cell?.trim() ?? ''));
  }
  async function byNumber(table) {
    const rows = [];
    for await (const { columns, texts } of table.numbered(table.columns)) {
      columns[0].forEach((_, row) => rows.push(columns.map((numbers) => texts[numbers[row]])));
    }
    return rows;
  }
  /** The first column is one field, and the rest are another. */
  async function byCode(table, more) {
    const { columns } = table;
    const from = await table.relation();
    const coded = await tables.code({
      fields: [{ cells: 1 }, { cells: columns.length - 1 }],
      parts: [{ file: { table, columns }, query: () => ({ cells: columns.map(quoteName), from }) }],
      ...more,
    });
    const values = [];
    for await (const batch of tables.stream(`FROM ${coded.values}`))
      for (const [number, field, ...cells] of batch) values[number] = field === 0 ? cells.slice(0, 1) : cells;
    const rows = [];
    for (const { numbers } of coded.blocks([new Uint32Array(1000)]))
      for (let at = 0; at < numbers.length; at += 2)
        rows.push([...values[numbers[at]], ...values[numbers[at + 1]]]);
    return rows.map((row) => row.map((cell) => cell?.trim() ?? ''));
  }
  return { folder, tables, save, open, inOrder, bySql, byNumber, byCode };
}
