import type { Corpus, Graph } from '@medvec/core';
import { defaultWindow, walkMentions, type Batch, type RowVisitor, type Watchers } from './walk-mentions.js';

/**
 * Counts a corpus again, knowing its graph. Each mention of `a` has a count of 1, which is divided among the others
 * in its bag or window in proportion to `count[a, b] · priors[b]`. A pair's new count is the mean of its shares
 * in the two directions. The result has the same pairs as `graph`, in the same arrays.
 */
export async function apportionMentions(
  corpus: Corpus,
  graph: Graph,
  { priors, window = defaultWindow, ...watchers }: { priors: Float64Array; window?: number } & Watchers,
): Promise<Graph> {
  const apportioner = new Apportioner(graph, priors, window);
  await walkMentions(corpus, apportioner, watchers);
  const apportioned = { ...graph, counts: apportioner.shares };
  symmetrise(apportioned);
  return apportioned;
}

class Apportioner implements RowVisitor {
  readonly task = 'Weighing pairs';
  readonly shares: Float64Array;
  /** The open row, dense: each column's weight, and its shares so far for each unit of weight. */
  private readonly weights: Float64Array;
  private readonly unitShares: Float64Array;

  constructor(
    private readonly graph: Graph,
    private readonly priors: Float64Array,
    private readonly window: number,
  ) {
    this.shares = new Float64Array(graph.counts.length);
    this.weights = new Float64Array(priors.length);
    this.unitShares = new Float64Array(priors.length);
  }

  pairs(): number {
    return this.shares.length / 2;
  }

  visit(concept: number, batch: Batch): number {
    const { weights, unitShares, shares, priors } = this;
    const { rowStarts, columns, counts } = this.graph;
    const [first, end] = [rowStarts[concept], rowStarts[concept + 1]];
    for (let i = first; i < end; i++) {
      weights[columns[i]] = counts[i] * priors[columns[i]];
      unitShares[columns[i]] = 0;
    }
    const work = this.divide(concept, batch);
    for (let i = first; i < end; i++) {
      shares[i] += weights[columns[i]] * unitShares[columns[i]];
      weights[columns[i]] = 0;
    }
    return work + end - first;
  }

  private divide(concept: number, { offsets, concepts, starts, bags, places }: Batch): number {
    const { weights, unitShares, window } = this;
    let work = 0;
    for (let mention = starts[concept]; mention < starts[concept + 1]; mention++) {
      const bag = bags[mention];
      const from = places ? Math.max(offsets[bag], places[mention] - window) : offsets[bag];
      const to = places ? Math.min(offsets[bag + 1], places[mention] + window + 1) : offsets[bag + 1];
      let total = 0;
      for (let place = from; place < to; place++) total += weights[concepts[place]];
      work += to - from;
      if (total === 0) continue;
      const share = 1 / total;
      for (let place = from; place < to; place++) unitShares[concepts[place]] += share;
    }
    return work;
  }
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
