import type { DataReport } from '@medvec/sdk';

/** How many bags there are of each size. */
export type BagSizes = Map<number, number>;

export function describeSizes(sizes: BagSizes): {
  bags: number;
  mentions: number;
  bagSizes: NonNullable<DataReport['bagSizes']>;
} {
  const ascending = [...sizes].sort(([a], [b]) => a - b);
  const bags = ascending.reduce((sum, [, count]) => sum + count, 0);
  const mentions = ascending.reduce((sum, [size, count]) => sum + size * count, 0);
  const sizeAt = (rank: number) => ascending.find(([, count]) => (rank -= count) < 0)![0];
  const median = (sizeAt(Math.floor((bags - 1) / 2)) + sizeAt(Math.floor(bags / 2))) / 2;
  return {
    bags,
    mentions,
    bagSizes: { mean: mentions / bags, median, largest: sizeAt(bags - 1), single: sizes.get(1) ?? 0 },
  };
}
