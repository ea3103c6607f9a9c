import { formatCount, InputError, type Corpus, type Progress } from '@medvec/core';
import { createKernels, mostBatchWords, wordsIn, type Bags, type Kernels } from '@medvec/kernels';
import { splitOutsizedBags } from './outsized-bags.js';

/** In sequences, how far apart two concepts may stand unless the caller says otherwise. */
export const defaultWindow = 5;
/** Each batch rereads the pairs so far, so batches grow with them, between these sizes. */
const batchWords = { least: 3_000_000, most: 24_000_000 };

export interface WalkServices {
  /** Left out, the work is done on the calling thread. */
  kernels?: Kernels;
  signal?: AbortSignal;
  progress?: Progress;
}

export function kernelsOf({ kernels, signal }: WalkServices): Kernels {
  return kernels ?? createKernels({ threads: 1, signal });
}

export interface BatchVisitor {
  /** The entries that it rereads for each batch. */
  entries(): number;
  /** It must be done with the bags themselves before it first waits. */
  visit(bags: Bags[]): Promise<void>;
  /** Hears how many blocks are done. */
  onProgress(blocks: number): void;
}

/** Reads a corpus once, in batches of whole patients. The next is read while the other threads work on one. */
export async function walkMentions(
  corpus: Corpus,
  visitor: BatchVisitor,
  signal?: AbortSignal,
): Promise<void> {
  const parts = partsOf(corpus);
  let next = await parts.next();
  const readBatch = async (entries: number) => {
    const wanted = Math.min(Math.max(entries, batchWords.least), batchWords.most);
    const batch = { bags: [] as Bags[], blocks: 0 };
    for (let words = 0; !next.done && words < wanted; next = await parts.next()) {
      words += wordsIn(next.value.bags);
      if (words > mostBatchWords) break;
      batch.bags.push(next.value.bags);
      batch.blocks = next.value.block + 1;
    }
    return batch;
  };
  for (let batch = await readBatch(visitor.entries()); batch.bags.length > 0;) {
    signal?.throwIfAborted();
    // Asked before the visit starts to change it, so that no batch's size depends on the threads' timing.
    const entries = visitor.entries();
    const { bags, blocks } = batch;
    [, batch] = await Promise.all([visitor.visit(bags.splice(0)), readBatch(entries)]);
    visitor.onProgress(blocks);
  }
  signal?.throwIfAborted();
}

async function* partsOf(corpus: Corpus): AsyncGenerator<{ bags: Bags; block: number }> {
  for (let block = 0; block < corpus.blocks; block++) {
    const whole = await corpus.readBlock(block);
    for (const bags of cutToFit(corpus.ordered ? whole : splitOutsizedBags(whole))) yield { bags, block };
  }
}

/** Halves a block, between two patients, until each part fits in a batch. */
function cutToFit(bags: Bags): Bags[] {
  if (wordsIn(bags) <= mostBatchWords) return [bags];
  const { offsets, concepts, patients } = bags;
  const middle = patients[patients.length >> 1];
  const cut = patients.indexOf(middle) || patients.lastIndexOf(middle) + 1;
  if (cut === patients.length) {
    throw new InputError(
      `One patient or document is too long to count: the limit is ${formatCount(mostBatchWords)} mentions, ` +
        'less two for each bag. Check the column of patients, or break the text into lines.',
    );
  }
  return [
    { concepts, offsets: offsets.subarray(0, cut + 1), patients: patients.subarray(0, cut) },
    { concepts, offsets: offsets.subarray(cut), patients: patients.subarray(cut) },
  ].flatMap(cutToFit);
}
