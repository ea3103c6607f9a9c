import { blockRoom, formatCount, InputError, type Corpus, type Progress } from '@medvec/core';
import { createKernels, MentionIndex, mostBatchWords, wordsIn } from '@medvec/kernels';
import type { Bags, IndexShape, Kernels, Workspace } from '@medvec/kernels';
import { splitOutsizedBags } from './outsized-bags.js';

/** In sequences, how far apart two concepts may stand unless the caller says otherwise. */
export const defaultWindow = 5;

export interface WalkServices {
  /** Left out, the work is done on the calling thread. */
  kernels?: Kernels;
  signal?: AbortSignal;
  progress?: Progress;
}

export function kernelsOf({ kernels, signal }: WalkServices): Kernels {
  return kernels ?? createKernels({ threads: 1, signal });
}

/** Goes through a corpus in batches of whole patients, as often as asked. One that fits in a batch is read only once. */
export class MentionWalk {
  private readonly index: MentionIndex;
  private isWhole = false;

  constructor(
    private readonly corpus: Corpus,
    workspace: Workspace,
    shape: IndexShape,
    private readonly services: WalkServices,
  ) {
    this.index = new MentionIndex(workspace, shape);
  }

  async each(task: string, visit: (batch: MentionIndex) => Promise<void>): Promise<void> {
    const { corpus, index } = this;
    const { signal, progress } = this.services;
    const finish = async (blocks: number) => {
      await index.finish();
      if (index.mentions > 0) await visit(index);
      signal?.throwIfAborted();
      progress?.(task, blocks, corpus.blocks);
    };
    if (!this.isWhole) {
      index.clear();
      this.isWhole = true;
      for await (const { bags, block } of partsOf(corpus)) {
        signal?.throwIfAborted();
        if (!index.hasRoomFor(bags)) {
          this.isWhole = false;
          await finish(block);
          index.clear();
        }
        index.add(bags);
      }
    }
    await finish(corpus.blocks);
  }
}

async function* partsOf(corpus: Corpus): AsyncGenerator<{ bags: Bags; block: number }> {
  const room = blockRoom(corpus);
  for (let block = 0; block < corpus.blocks; block++) {
    const whole = await corpus.readBlock(block, room);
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
