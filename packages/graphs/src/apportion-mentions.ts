import type { Corpus, Graph } from '@medvec/core';
import { defaultWindow, walkMentions, type Batch, type RowVisitor, type Watchers } from './walk-mentions.js';

/**
 * Counts a corpus again, knowing its graph. Each mention of `a` has one vote, and shares it among the others
 * in its bag or window in proportion to `count[a, b] · appeal[b]`. A pair's new count is the mean of the votes
 * that its concepts gave each other. The result has the same pairs as `graph`, in the same arrays.
 */
export async function apportionMentions(
  corpus: Corpus,
  graph: Graph,
  { appeal, window = defaultWindow, ...watchers }: { appeal: Float64Array; window?: number } & Watchers,
): Promise<Graph> {
  const ballot = new Ballot(graph, appeal, window);
  await walkMentions(corpus, ballot, watchers);
  const apportioned = { ...graph, counts: ballot.votes };
  symmetrise(apportioned);
  return apportioned;
}

class Ballot implements RowVisitor {
  readonly task = 'Weighing pairs';
  readonly votes: Float64Array;
  /** The open row, dense: each column's claim on a vote, and what it has won for each unit of claim. */
  private readonly claims: Float64Array;
  private readonly winnings: Float64Array;

  constructor(
    private readonly graph: Graph,
    private readonly appeal: Float64Array,
    private readonly window: number,
  ) {
    this.votes = new Float64Array(graph.counts.length);
    this.claims = new Float64Array(appeal.length);
    this.winnings = new Float64Array(appeal.length);
  }

  pairs(): number {
    return this.votes.length / 2;
  }

  visit(concept: number, batch: Batch): number {
    const { claims, winnings, votes, appeal } = this;
    const { rowStarts, columns, counts } = this.graph;
    const [first, end] = [rowStarts[concept], rowStarts[concept + 1]];
    for (let i = first; i < end; i++) {
      claims[columns[i]] = counts[i] * appeal[columns[i]];
      winnings[columns[i]] = 0;
    }
    const work = this.vote(concept, batch);
    for (let i = first; i < end; i++) {
      votes[i] += claims[columns[i]] * winnings[columns[i]];
      claims[columns[i]] = 0;
    }
    return work + end - first;
  }

  private vote(concept: number, { offsets, concepts, starts, bags, places }: Batch): number {
    const { claims, winnings, window } = this;
    let work = 0;
    for (let mention = starts[concept]; mention < starts[concept + 1]; mention++) {
      const bag = bags[mention];
      const from = places ? Math.max(offsets[bag], places[mention] - window) : offsets[bag];
      const to = places ? Math.min(offsets[bag + 1], places[mention] + window + 1) : offsets[bag + 1];
      let claimed = 0;
      for (let place = from; place < to; place++) claimed += claims[concepts[place]];
      work += to - from;
      if (claimed === 0) continue;
      const share = 1 / claimed;
      for (let place = from; place < to; place++) winnings[concepts[place]] += share;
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
