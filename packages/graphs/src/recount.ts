import {
  smallestCell,
  type Corpus,
  type Counting,
  type Graph,
  type RecountedBags,
  type Recounting,
} from '@medvec/core';
import { PairPasses, pow, type PairTriangle } from '@medvec/kernels';
import { countInto, withTriangle } from './count-cooccurrences.js';
import { mirrorTriangle } from './mirror-triangle.js';
import { checkPairs } from './pair-limit.js';
import type { MentionWalk, WalkServices } from './walk-mentions.js';

/** Counts a corpus by patient and runs the passes, all on one triangle, so that the whole graph is never made. */
export function recountBags(
  corpus: Corpus,
  { window, minPairPatients = 1 }: Pick<Counting, 'window' | 'minPairPatients'>,
  recounting: Recounting,
  services: WalkServices = {},
): Promise<RecountedBags> {
  const { vocabulary } = corpus;
  return withTriangle(corpus, window, services, async (triangle, walk) => {
    await countInto(triangle, walk);
    await triangle.keep(smallestCell, true);
    const common = mirrorTriangle(vocabulary, () => triangle.runs());
    await triangle.keep(minPairPatients, true);
    let pairs = 0;
    for (const { columns } of triangle.runs()) pairs += columns.length;
    await runPasses(triangle, walk, recounting);
    const { patients, ...graph } = mirrorTriangle(vocabulary, () => triangle.runs(), { withPatients: true });
    return { graph, patients: patients!, pairs, common };
  });
}

/** Runs the passes on a graph that was counted already, and that numbers its concepts as the corpus does. */
export function recountGraph(
  corpus: Corpus,
  { vocabulary, rowStarts, columns, counts }: Graph,
  { window, ...recounting }: Recounting & Pick<Counting, 'window'>,
  services: WalkServices = {},
): Promise<Graph> {
  return withTriangle(corpus, window, services, async (triangle, walk) => {
    for (let row = 0; row < vocabulary.keys.length; row++) {
      const start = rowStarts[row];
      let end = start;
      while (end < rowStarts[row + 1] && columns[end] < row) end++;
      triangle.setRow({ row, columns: columns.subarray(start, end), counts: counts.subarray(start, end) });
    }
    checkPairs(triangle.pairs, 'These counts have');
    await runPasses(triangle, walk, recounting);
    return mirrorTriangle(vocabulary, () => triangle.runs());
  });
}

/** `Recounting` describes a pass. */
async function runPasses(
  triangle: PairTriangle,
  walk: MentionWalk,
  { passes, frequencyExponent }: Recounting,
) {
  const shares = new PairPasses(triangle);
  for (let pass = 0; pass < passes; pass++) {
    // A common concept would have been in the bag anyway.
    await shares.begin(shares.rowSums().map((sum) => (sum > 0 ? pow(sum, -frequencyExponent) : 0)));
    await walk.each('Weighing pairs', (batch) => shares.add(batch));
    await shares.end();
    await shares.keepAboveChance();
  }
}
