import type { Corpus, Graph } from '@medvec/core';
import { MentionIndex, PairShares } from '@medvec/kernels';
import {
  defaultWindow,
  kernelsOf,
  walkMentions,
  type BatchVisitor,
  type WalkServices,
} from './walk-mentions.js';

/** The kernels hold a copy of the rows that they weigh. A larger graph is weighed in bands, with a walk for each. */
const entriesPerBand = 1 << 25;

/**
 * Counts a corpus again, knowing its graph. Each mention of `a` has a count of 1, which is divided among the others
 * in its bag or window in proportion to `count[a, b] · priors[b]`. A pair's new count is the mean of its shares
 * in the two directions. The result has the same pairs as `graph`, in the same arrays.
 */
export async function apportionMentions(
  corpus: Corpus,
  graph: Graph,
  { priors, window = defaultWindow, ...services }: { priors: Float64Array; window?: number } & WalkServices,
): Promise<Graph> {
  const { signal, progress } = services;
  const kernels = kernelsOf(services);
  const { rowStarts } = graph;
  const size = priors.length;
  const shape = { size, window: corpus.ordered ? window : undefined };
  const bands = bandsOf(rowStarts);
  const widest = Math.max(0, ...bands.map(([first, end]) => rowStarts[end] - rowStarts[first]));
  const bytes = MentionIndex.bytes(shape) + PairShares.bytes(size, kernels.threads, widest);
  const apportioned = { ...graph, counts: new Float64Array(graph.counts.length) };
  await kernels.withWorkspace(bytes, async (workspace) => {
    const index = new MentionIndex(workspace, shape);
    for (const [place, [first, end]] of bands.entries()) {
      const release = workspace.mark();
      const band = new PairShares(
        workspace,
        { ...graph, rowStarts: rowStarts.subarray(first, end + 1) },
        priors,
      );
      const weigher: BatchVisitor = {
        entries: () => band.shares.length,
        visit: (bags) => index.fill(bags, first, end).then(() => band.add(index)),
        onProgress: (blocks) =>
          progress?.('Weighing pairs', place * corpus.blocks + blocks, bands.length * corpus.blocks),
      };
      await walkMentions(corpus, weigher, signal);
      apportioned.counts.set(band.shares, rowStarts[first]);
      release();
    }
  });
  symmetrise(apportioned);
  return apportioned;
}

/** Stretches of rows with about equal entries. */
function bandsOf(rowStarts: Uint32Array): [first: number, end: number][] {
  const size = rowStarts.length - 1;
  const count = Math.ceil(rowStarts[size] / entriesPerBand);
  const cutAt = (band: number) => rowStarts.findIndex((start) => start >= (rowStarts[size] * band) / count);
  return Array.from({ length: count }, (_, band) => [cutAt(band), cutAt(band + 1)]);
}

/** Columns ascend, so the mirrors of a row's entries are met in order as the rows go by. */
function symmetrise({ rowStarts, columns, counts }: Graph): void {
  const mirrors = rowStarts.slice();
  for (let row = 0; row + 1 < rowStarts.length; row++) {
    for (let i = mirrors[row]; i < rowStarts[row + 1]; i++) {
      const mirror = mirrors[columns[i]]++;
      counts[i] = counts[mirror] = (counts[i] + counts[mirror]) / 2;
    }
  }
}
