import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';
import { formatRow, writeDelimited } from './write.js';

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
  expect(readdirSync(folder).filter((name) => name.includes('half'))).toEqual([]);
});
