import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { createKernels } from './kernels.js';
import { RecordSorter } from './record-sorter.js';

test('records come in the order of a comparison sort, which keeps ties as they were', async () => {
  const random = new Random(1);
  const extremes = [-(2 ** 31), -1, 0, 70_000, 2 ** 31 - 1];
  const record = (_, place) => [
    random.below(5) - 2,
    7,
    extremes[random.below(5)],
    random.below(100_000),
    place,
  ];
  const lists = [3000, 0, 1].map((length) => Array.from({ length }, record));
  const shape = { words: 5, keys: 4, longest: 3000 };
  await createKernels({ threads: 1 }).withWorkspace(RecordSorter.bytes(shape, 3), async (workspace) => {
    const sorter = new RecordSorter(workspace, shape, 3);
    lists.forEach((list, place) => sorter.lists[place].set(list.flat()));
    const sorted = await sorter.sort(lists.map((list) => list.length));
    expect(sorted.map((list) => [...list])).toEqual(
      lists.map((list) => list.toSorted((a, b) => a[0] - b[0] || a[2] - b[2] || a[3] - b[3]).flat()),
    );
  });
});
