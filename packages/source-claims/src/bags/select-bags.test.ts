import { join } from 'node:path';
import { CorpusWriter } from '@medvec/sdk';
import { expect, test } from 'vitest';
import { folderOf } from '../claims.fixtures.js';
import { selectBags } from './select-bags.js';

const block = (offsets, concepts, patients) => ({
  offsets: Uint32Array.from(offsets),
  concepts: Uint32Array.from(concepts),
  patients: Uint32Array.from(patients),
});

test('emptied bags, patients and blocks go, and the patients who remain are numbered without gaps', async () => {
  // Concept 1 is left out, and 0 and 2 change places.
  const blocks = [
    block([0, 1, 4, 5], [1, 0, 1, 2, 0], [0, 1, 1]),
    block([0, 1], [1], [2]),
    block([0, 2], [1, 2], [3]),
  ];
  const all = { blocks: 3, readBlock: async (index) => blocks[index] };
  const { corpus, sizes } = await selectBags(
    all,
    { ids: Int32Array.of(1, -1, 0) },
    new CorpusWriter(join(folderOf({}), 'bags')),
    new AbortController().signal,
  );
  expect(corpus).toMatchObject({ patients: 2, bags: 3, blocks: 2 });
  expect(await corpus.readBlock(1)).toEqual(block([0, 1], [0], [1]));
  expect(await corpus.readBlock(0)).toEqual(block([0, 2, 3], [1, 0, 1], [0, 0]));
  expect(Object.fromEntries(sizes)).toEqual({ 1: 2, 2: 1 });
});
