import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { countOf, type Block, type Corpus, type Counting, type Graph, type Progress } from '@medvec/core';
import { LowerTriangle } from './lower-triangle.js';
import { checkPairs } from './pair-limit.js';

const defaultWindow = 5;
/** Balanced weights are whole steps, whose sums are exact: any engine gets the same counts, in any order. */
export const balanceSteps = 1 << 24;
const workBetweenYields = 1 << 23;

/**
 * Counts which concepts occur together. In sequences, every two places within the window (5 by default) are
 * one co-occurrence; `per: 'patient'` then counts a pair once a document.
 */
export async function countCooccurrences(
  corpus: Corpus,
  counting: Counting,
  { signal, progress }: { signal?: AbortSignal; progress?: Progress } = {},
): Promise<Graph> {
  const size = corpus.vocabulary.keys.length;
  const counter = new PairCounter(corpus, counting);
  for (let next = 0; next < corpus.blocks;) {
    // Each batch rereads the pairs found so far. Batches that grow with them keep the time linear.
    const first = next;
    const blocks: Block[] = [];
    let mentions = 0;
    while (next < corpus.blocks && mentions <= counter.triangle.pairs / 2) {
      const block = await corpus.readBlock(next++);
      if (!corpus.ordered) checkLargestBag(block);
      blocks.push(block);
      mentions += block.concepts.length;
    }
    const batch = joinBlocks(blocks.splice(0));
    const index = indexMentions(batch, size, corpus.ordered);

    for (let concept = 0; concept < size;) {
      signal?.throwIfAborted();
      for (let work = 0; concept < size && work < workBetweenYields; concept++) {
        work += counter.countRow(concept, batch, index);
      }
      checkPairs(counter.triangle.pairs, 'These records have');
      const share = mentions === 0 ? 1 : index.starts[concept] / mentions;
      progress?.('Counting pairs', Math.floor(first + share * (next - first)), corpus.blocks);
      await yieldToEvents();
    }
  }
  return counter.triangle.toGraph();
}

function checkLargestBag({ offsets }: Block): void {
  let largest = 0;
  for (let bag = 1; bag < offsets.length; bag++) largest = Math.max(largest, offsets[bag] - offsets[bag - 1]);
  checkPairs((largest * (largest - 1)) / 2, `One bag of ${countOf(largest, 'concept')} has`);
}

function joinBlocks(blocks: Block[]): Block {
  if (blocks.length === 1) return blocks[0];
  const bags = blocks.reduce((sum, block) => sum + block.patients.length, 0);
  const offsets = new Uint32Array(bags + 1);
  const patients = new Uint32Array(bags);
  const concepts = new Uint32Array(blocks.reduce((sum, block) => sum + block.concepts.length, 0));
  let bag = 0;
  for (const block of blocks) {
    const start = offsets[bag];
    concepts.set(block.concepts, start);
    patients.set(block.patients, bag);
    for (let i = 1; i < block.offsets.length; i++) offsets[++bag] = start + block.offsets[i];
  }
  return { offsets, patients, concepts };
}

/** Concept `c` is mentioned in `bags[starts[c]]` up to `bags[starts[c + 1]]`; in sequences, at `places`. */
interface MentionIndex {
  starts: Uint32Array;
  bags: Uint32Array;
  places?: Uint32Array;
}

function indexMentions({ offsets, concepts }: Block, size: number, ordered: boolean): MentionIndex {
  const starts = new Uint32Array(size + 1);
  for (let place = 0; place < concepts.length; place++) starts[concepts[place] + 1]++;
  for (let concept = 0; concept < size; concept++) starts[concept + 1] += starts[concept];
  const next = starts.slice();
  const bags = new Uint32Array(concepts.length);
  const places = ordered ? new Uint32Array(concepts.length) : undefined;
  for (let bag = 0; bag + 1 < offsets.length; bag++) {
    for (let place = offsets[bag]; place < offsets[bag + 1]; place++) {
      const mention = next[concepts[place]]++;
      bags[mention] = bag;
      if (places) places[mention] = place;
    }
  }
  return { starts, bags, places };
}

class PairCounter {
  readonly triangle: LowerTriangle;
  private readonly window: number;
  private readonly balanced: boolean;
  /** Per patient only: the turn, one for each row and patient, in which each column was last counted. */
  private readonly countedIn: Float64Array | undefined;
  private turn = 0;

  constructor({ vocabulary, ordered }: Corpus, { per, balanced = false, window = defaultWindow }: Counting) {
    this.triangle = new LowerTriangle(vocabulary);
    this.window = ordered ? window : Infinity;
    this.balanced = balanced;
    this.countedIn = per === 'patient' ? new Float64Array(vocabulary.keys.length) : undefined;
  }

  /** Adds the company that one concept keeps in a batch, and tells how many places it looked at. */
  countRow(concept: number, { offsets, patients, concepts }: Block, index: MentionIndex): number {
    const { triangle, window, countedIn } = this;
    const { starts, bags, places } = index;
    if (starts[concept] === starts[concept + 1]) return 0;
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
      if (countedIn) {
        if (patients[bag] !== patient) this.turn++;
        patient = patients[bag];
        for (let place = from; place < to; place++) {
          if (countedIn[concepts[place]] !== this.turn) triangle.add(concepts[place], 1);
          countedIn[concepts[place]] = this.turn;
        }
      } else {
        const amount = this.balanced ? Math.round(balanceSteps / others) / balanceSteps : 1;
        for (let place = from; place < to; place++) triangle.add(concepts[place], amount);
      }
    }
    triangle.close();
    return work;
  }
}
