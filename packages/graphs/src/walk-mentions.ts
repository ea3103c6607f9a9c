import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Block, Corpus, Progress } from '@medvec/core';

/** In sequences, how far apart two concepts may stand unless the caller says otherwise. */
export const defaultWindow = 5;
const workBetweenYields = 1 << 23;

/** Concept `c` is mentioned in `bags[starts[c]]` up to `bags[starts[c + 1]]`; in sequences, at `places`. */
export interface Batch extends Block {
  starts: Uint32Array;
  bags: Uint32Array;
  places?: Uint32Array;
}

/** Fills a matrix of pairs a row at a time, so that what it writes stays in the processor's cache. */
export interface RowVisitor {
  /** What progress calls the walk. */
  task: string;
  /** The pairs that it holds so far. */
  pairs(): number;
  /** Takes in one concept's mentions in a batch, and tells how many places it looked at. */
  visit(concept: number, batch: Batch): number;
  /** These may throw: before a batch is visited, and every so often while it is. */
  admit?(batch: Batch): void;
  check?(): void;
}

export interface Watchers {
  signal?: AbortSignal;
  progress?: Progress;
}

/** Reads a corpus once, and hands the visitor each batch's mentions concept by concept. */
export async function walkMentions(
  corpus: Corpus,
  visitor: RowVisitor,
  { signal, progress }: Watchers,
): Promise<void> {
  const size = corpus.vocabulary.keys.length;
  for (let next = 0; next < corpus.blocks;) {
    // Each batch rereads the visitor's pairs. Batches that grow with them keep the time linear.
    const first = next;
    const blocks: Block[] = [];
    let mentions = 0;
    while (next < corpus.blocks && mentions <= visitor.pairs() / 2) {
      const block = await corpus.readBlock(next++);
      blocks.push(block);
      mentions += block.concepts.length;
    }
    const batch = indexMentions(joinBlocks(blocks.splice(0)), size, corpus.ordered);
    visitor.admit?.(batch);

    for (let concept = 0; concept < size;) {
      signal?.throwIfAborted();
      for (let work = 0; concept < size && work < workBetweenYields; concept++) {
        if (batch.starts[concept] < batch.starts[concept + 1]) work += visitor.visit(concept, batch);
      }
      visitor.check?.();
      const share = mentions === 0 ? 1 : batch.starts[concept] / mentions;
      progress?.(visitor.task, Math.floor(first + share * (next - first)), corpus.blocks);
      await yieldToEvents();
    }
  }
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

function indexMentions(block: Block, size: number, ordered: boolean): Batch {
  const { offsets, concepts } = block;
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
  return { ...block, starts, bags, places };
}
