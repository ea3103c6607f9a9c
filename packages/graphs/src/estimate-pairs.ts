import { remember, sumOf, type Corpus, type Counting } from '@medvec/core';
import { exp, log, pow } from '@medvec/kernels';
import { countInto, withTriangle } from './count-cooccurrences.js';
import type { WalkServices } from './walk-mentions.js';

/**
 * Roughly how many distinct pairs a corpus has, and how many of them pass the floor, from its first block alone.
 * Pairs are taken to turn up by chance, in proportion to both concepts' mentions, at the rate that explains that block.
 */
export async function estimatePairs(
  corpus: Corpus,
  { window, minPairPatients = 1 }: Pick<Counting, 'window' | 'minPairPatients'>,
  services: WalkServices = {},
): Promise<{ all: number; kept: number }> {
  const block = await corpus.readBlock(0);
  const first = { ...corpus, blocks: 1, readBlock: () => Promise.resolve(block) };
  const found = await withTriangle(first, window, services, async (triangle, walk) => {
    await countInto(triangle, walk);
    return triangle.pairs;
  });

  const { counts } = corpus.vocabulary;
  const classes = classesOf(counts);
  const expected = (rate: number, floor: number) =>
    sumOf(
      classes.flatMap((a) => classes.map((b) => a.size * b.size * reaches(rate * a.count * b.count, floor))),
    ) / 2;
  let [low, high] = [1e-20, 1e3];
  for (let step = 0; step < 20; step++) {
    const middle = Math.sqrt(low * high);
    if (expected(middle, 1) < found) low = middle;
    else high = middle;
  }
  const rate = (high * sumOf(counts)) / Math.max(1, block.concepts.length);
  return { all: Math.round(expected(rate, 1)), kept: Math.round(expected(rate, minPairPatients)) };
}

/** Concepts whose mentions are about the same. */
function classesOf(counts: Float64Array): { count: number; size: number }[] {
  const step = 1.5;
  const classes = new Map<number, { count: number; size: number }>();
  for (const count of counts.filter((own) => own > 0)) {
    const power = Math.round(log(count) / log(step));
    remember(classes, power, () => ({ count: pow(step, power), size: 0 })).size++;
  }
  return [...classes.values()];
}

/** The chance that a Poisson variable with this mean is at least `floor`. */
function reaches(mean: number, floor: number): number {
  let below = 0;
  for (let count = 0, term = exp(-mean); count < floor && term > 0; term *= mean / ++count) below += term;
  return Math.max(0, 1 - below);
}
