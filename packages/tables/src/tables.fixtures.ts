import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { createTables } from './tables.js';

/** A reader and a folder for the tests of one file. */
export function useTables() {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-tables-'));
  const tables = createTables({ scratch: folder, threads: 1 });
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
  return { folder, tables, save, open, inOrder, bySql, byNumber };
}
