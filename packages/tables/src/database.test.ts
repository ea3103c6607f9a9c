import { mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { quoteName, quoteText } from './sql-text.js';
import { useTables } from './tables.fixtures.js';
import { createTables } from './tables.js';

const { folder, tables } = useTables();

test('quoted text and names stay text', async () => {
  const name = `a"; DROP TABLE x; --`;
  const text = `it's\0 \\ '); --`;
  expect(await tables.query(`SELECT ${quoteText(text)} AS ${quoteName(name)}`)).toEqual([{ [name]: text }]);
});

test('numbers arrive in typed arrays', async () => {
  const loaded = await tables.load({ id: 'UINTEGER', count: 'DOUBLE' }, [
    [2 ** 32 - 1, 0.5],
    [3, 2 ** 53],
  ]);
  const batches = [];
  for await (const batch of tables.numbers(`FROM ${loaded}`)) batches.push(batch);
  expect(batches).toEqual([[Uint32Array.of(2 ** 32 - 1, 3), Float64Array.of(0.5, 2 ** 53)]]);
});

test('an abort stops a statement that would run for hours', async () => {
  const stoppable = createTables({ scratch: folder, threads: 1, signal: AbortSignal.timeout(100) });
  const endless = stoppable.query('SELECT sum(hash(range)) FROM range(1000000000000000)');
  await expect(endless).rejects.toMatchObject({ name: 'TimeoutError' });
  await stoppable.close();
});

test('closing waits for a statement that is writing, and nothing is written afterwards', async () => {
  const scratch = mkdtempSync(join(folder, 'scratch-'));
  const closed = createTables({ scratch, threads: 1 });
  await closed.run('SELECT 1');
  const copy = `COPY (SELECT sum(hash(range)) FROM range(1000000000000000)) TO '${scratch}/kept.parquet'`;
  const writing = closed.run(copy).catch(({ message }) => message);
  await closed.close();
  expect(await writing).toBe('The tables were closed.');
  expect(readdirSync(scratch)).toEqual([]);

  const unused = createTables({ scratch, threads: 1 });
  await unused.close();
  await expect(unused.run('SELECT 1')).rejects.toThrow('closed');
  expect(readdirSync(scratch)).toEqual([]);
});
