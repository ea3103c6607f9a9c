import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';
import { formatRow } from './format-row.js';
import { writeColumns, writeDelimited } from './write.js';

const { folder, tables, inOrder } = useTables();

test('text that a spreadsheet would run stays text, and numbers stay numbers', () => {
  expect(formatRow(['=1+1', '@cmd', '-5', -0.5, 'a,"b"', null])).toBe(`'=1+1,'@cmd,-5,-0.5,"a,""b""",\n`);
});

test('the name chooses the delimiter and gzip', async () => {
  const path = join(folder, 'pairs.tsv.gz');
  await writeDelimited(path, ['a', 'b'], [['x,y', 2]]);
  expect(await tables.text(path)).toBe('a\tb\nx,y\t2\n');
  expect(await inOrder(await tables.open(path))).toEqual([['x,y', '2']]);
});

test('a write that fails leaves nothing', async () => {
  function* rows() {
    yield ['1'];
    throw new Error('The disk is full.');
  }
  await expect(writeDelimited(join(folder, 'half.csv'), ['a'], rows())).rejects.toThrow('The disk is full.');
  expect(readdirSync(folder).filter((name) => /half|unfinished/.test(name))).toEqual([]);
});

test("patient data is its owner's alone, while it is written and afterwards", async () => {
  const modeOf = (...parts) => statSync(join(folder, ...parts)).mode & 0o777;
  const drafts = [];
  function* rows() {
    yield ['1'];
    for (const name of readdirSync(folder).filter((name) => name.startsWith('.unfinished')))
      drafts.push(modeOf(name), modeOf(name, 'own.csv'));
  }
  await writeDelimited(join(folder, 'own.csv'), ['patient'], rows(), { ownerOnly: true });
  await writeColumns(join(folder, 'own.parquet'), { patient: 'VARCHAR' }, [[['1']]], { ownerOnly: true });
  expect([...drafts, modeOf('own.csv'), modeOf('own.parquet')]).toEqual([0o700, 0o600, 0o600, 0o600]);
});
