import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CorpusWriter } from './corpus-writer.js';

test('a block ends between patients, never inside one', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const writer = new CorpusWriter(join(folder, 'bags'));
  writer.add(new Uint32Array(2 ** 20), true);
  writer.add([1, 2], false);
  writer.add([2, 0, 1], true);
  const corpus = writer.finish({ keys: ['a', 'b', 'c'], counts: new Float64Array(3) }, { ordered: false });

  expect(corpus).toMatchObject({ patients: 2, bags: 3, blocks: 2 });
  expect([...(await corpus.readBlock(0)).offsets]).toEqual([0, 2 ** 20, 2 ** 20 + 2]);
  expect(await corpus.readBlock(1)).toEqual({
    offsets: Uint32Array.of(0, 3),
    concepts: Uint32Array.of(2, 0, 1),
    patients: Uint32Array.of(1),
  });
});
