import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { createKernels } from './kernels.js';
import { RecordSorter } from './record-sorter.js';

async function sort(sorting, lists) {
  const whole = { ...sorting, longest: Math.max(...lists.map(({ length }) => length)) };
  return createKernels({ threads: 1 }).withWorkspace(
    RecordSorter.bytes(whole, lists.length, 1),
    async (workspace) => {
      const sorter = new RecordSorter(workspace, whole, lists.length);
      lists.forEach((list, place) => sorter.lists[place].set(list.flat()));
      const sorted = await sorter.sort(
        0,
        lists.map(({ length }) => length),
      );
      return {
        records: sorted.map(({ records }) => [...records]),
        block: sorted[0].block,
        tally: sorter.tally(),
      };
    },
  );
}

test('records come in the order of a comparison sort, which keeps ties as they were', async () => {
  const random = new Random(1);
  const extremes = [-(2 ** 31), -1, 0, 70_000, 2 ** 31 - 1];
  const record = (_, place) => [random.below(5), 7, random.below(5), random.below(100_000), place];
  const lists = [3000, 0, 1].map((length) => Array.from({ length }, record));
  const sorting = {
    layout: { words: 5, encounter: 3, knownAt: 4, knownTime: 0 },
    expansion: { starts: Int32Array.of(0, 1, 2, 3, 4, 5), values: Int32Array.from(extremes), most: 1 },
    unwanted: new Uint8Array(5),
    keys: 4,
  };
  expect((await sort(sorting, lists)).records).toEqual(
    lists.map((list) =>
      list
        .toSorted((a, b) => a[0] - b[0] || a[2] - b[2] || a[3] - b[3])
        .flatMap((own) => own.with(2, extremes[own[2]])),
    ),
  );
});

test("a bag's records have each value of a cell, and none that is unwanted or known too late", async () => {
  const sorting = {
    layout: { words: 3, encounter: 0, knownAt: 0, knownTime: 0 },
    expansion: { starts: Int32Array.of(0, 2, 2, 3), values: Int32Array.of(9, 8, 7), most: 2 },
    unwanted: Uint8Array.of(0, 1, 0),
    bags: { first: 100, ofDay: Int32Array.of(5, 5, 6, 6), until: 103 },
    keys: 3,
  };
  // Patient, day and cell.
  const records = [[2, 102, 2], [0, 101, 0], [1, 100, 0], [0, 103, 2], [0, 100, 1], [2, 100, 2]]; // prettier-ignore
  expect((await sort(sorting, [records])).records).toEqual([[0, 5, 8, 0, 5, 9, 2, 5, 7, 2, 6, 7]]);
});

test('a block has each concept once in a bag, and a patient counts once in the tally', async () => {
  const sorting = {
    layout: { words: 4, encounter: 3, knownAt: 0, knownTime: 0 },
    expansion: { starts: Int32Array.of(0, 1, 2), values: Int32Array.of(0, 2), most: 1 },
    unwanted: new Uint8Array(9),
    bags: { first: 0, ofDay: Int32Array.of(0), until: undefined },
    concepts: 3,
    keys: 3,
  };
  // Patient, day, cell and encounter.
  const records = [[8, 0, 0, 5], [3, 0, 1, 5], [3, 0, 0, 5], [3, 0, 1, 4], [3, 0, 1, 5]]; // prettier-ignore
  expect(await sort(sorting, [records])).toMatchObject({
    block: {
      offsets: Uint32Array.of(0, 1, 3, 4),
      concepts: Uint32Array.of(2, 0, 2, 0),
      patients: Uint32Array.of(0, 0, 1),
    },
    tally: { mentions: Float64Array.of(2, 0, 2), patients: Float64Array.of(2, 0, 1) },
  });
});
