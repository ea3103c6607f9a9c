import { countOf, type Corpus, type Counting, type Graph } from '@medvec/core';
import { LowerTriangle } from './lower-triangle.js';
import { checkPairs } from './pair-limit.js';
import { defaultWindow, walkMentions, type Batch, type RowVisitor, type Watchers } from './walk-mentions.js';

/** Balanced weights are whole steps, whose sums are exact: any engine gets the same counts, in any order. */
export const balanceSteps = 1 << 24;

/**
 * Counts which concepts occur together. In sequences, every two places within the window (5 by default) are
 * one co-occurrence; `per: 'patient'` then counts a pair once a document, and `minPairPatients` counts documents.
 */
export async function countCooccurrences(
  corpus: Corpus,
  counting: Counting,
  watchers: Watchers = {},
): Promise<Graph> {
  const counter = new PairCounter(corpus, counting);
  await walkMentions(corpus, counter, watchers);
  return counter.triangle.toGraph();
}

class PairCounter implements RowVisitor {
  readonly task = 'Counting pairs';
  readonly triangle: LowerTriangle;
  private readonly window: number;
  private readonly balanced: boolean;
  private readonly perPatient: boolean;
  /** Where patients matter: the turn, one for each row and patient, in which each column was last met. */
  private readonly metIn: Float64Array | undefined;
  private turn = 0;

  constructor({ vocabulary, ordered }: Corpus, counting: Counting) {
    const { per, balanced = false, window = defaultWindow, minPairPatients = 1 } = counting;
    this.triangle = new LowerTriangle(vocabulary, minPairPatients);
    this.window = ordered ? window : Infinity;
    this.perPatient = per === 'patient';
    this.balanced = balanced && !this.perPatient;
    this.metIn =
      this.perPatient || minPairPatients > 1 ? new Float64Array(vocabulary.keys.length) : undefined;
  }

  pairs(): number {
    return this.triangle.pairs;
  }

  admit({ offsets, places }: Batch): void {
    if (places) return;
    let largest = 0;
    for (let bag = 1; bag < offsets.length; bag++)
      largest = Math.max(largest, offsets[bag] - offsets[bag - 1]);
    checkPairs((largest * (largest - 1)) / 2, `One bag of ${countOf(largest, 'concept')} has`);
  }

  check(): void {
    checkPairs(this.pairs(), 'These records have');
  }

  visit(concept: number, { offsets, patients, concepts, starts, bags, places }: Batch): number {
    const { triangle, window, metIn, perPatient } = this;
    let work = 0;
    let patient = -1;
    triangle.open(concept);
    for (let mention = starts[concept]; mention < starts[concept + 1]; mention++) {
      const bag = bags[mention];
      let from = offsets[bag];
      let to = offsets[bag + 1];
      const others = Math.min(to - from - 1, 2 * window);
      if (others === 0) continue;
      if (places) {
        from = Math.max(from, places[mention] - window);
        to = Math.min(to, places[mention] + window + 1);
      }
      work += to - from;
      const amount = this.balanced ? Math.round(balanceSteps / others) / balanceSteps : 1;
      if (!metIn) {
        for (let place = from; place < to; place++) triangle.add(concepts[place], amount);
        continue;
      }
      const turn = patients[bag] === patient ? this.turn : ++this.turn;
      patient = patients[bag];
      for (let place = from; place < to; place++) {
        const other = concepts[place];
        if (metIn[other] !== turn) triangle.addPatient(other);
        else if (perPatient) continue;
        metIn[other] = turn;
        triangle.add(other, amount);
      }
    }
    triangle.close();
    return work;
  }
}
