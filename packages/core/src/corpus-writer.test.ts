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

test('whole blocks of bags are cut where they would be one by one', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [singly, together] = ['singly', 'together'].map((name) => new CorpusWriter(join(folder, name)));
  const offsets = new Uint32Array(1001).map((_, bag) => 700 * bag + (bag % 3));
  const block = {
    offsets,
    concepts: new Uint32Array(offsets[1000]).map((_, at) => at),
    patients: new Uint32Array(1000).map((_, bag) => bag / 7),
  };
  for (let round = 0; round < 4; round++) {
    together.addAll(block);
    for (let bag = 0; bag < 1000; bag++)
      singly.add(block.concepts.subarray(offsets[bag], offsets[bag + 1]), bag % 7 === 0);
  }
  const [expected, corpus] = [singly, together].map((writer) =>
    writer.finish({ keys: [] }, { ordered: false }),
  );
  expect(corpus).toMatchObject({ blocks: 3, bags: 4000, patients: expected.patients });
  for (const index of [0, 1, 2]) {
    const [own, other] = await Promise.all([corpus, expected].map((one) => one.readBlock(index)));
    expect(Buffer.from(own.concepts.buffer).equals(Buffer.from(other.concepts.buffer))).toBe(true);
  }
});
