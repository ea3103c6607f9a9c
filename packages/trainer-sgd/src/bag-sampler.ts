import type { Block, Corpus, Random } from '@medvec/sdk';
import { combineVocabularies } from '@medvec/sdk/graphs';
import { indexKeys, sumOf } from '@medvec/sdk/unstable';
import { nothingToLearn, type Sampler, type Chunk } from './sampler.js';
import { ChunkWriter } from './chunk-writer.js';

/** Blocks whose bags are mixed together. A power of two: a bag's place in the buffer holds its block in the low bits. */
const blocksPerBuffer = 8;
const bagsPerFetch = 64;
const bytesPerBuffer = blocksPerBuffer * 12 * 2 ** 20;

export interface BagSettings {
  epochs: number;
  window: number;
  subsample: number;
  alignTiles: boolean;
}

/** A corpus as one of several. An epoch reads each block `visits` times, and takes a bag with `chance`. */
interface Part {
  corpus: Corpus;
  ids: Uint32Array;
  visits: number;
  chance: number;
}

/** Epochs over the bags of one or more corpora. A corpus's bags are taken in proportion to its weight. */
export async function bagSampler(
  corpora: { corpus: Corpus; weight: number }[],
  settings: BagSettings,
): Promise<Sampler> {
  await requirePair(corpora.map(({ corpus }) => corpus));
  const vocabulary = combineVocabularies(corpora.map(({ corpus }) => corpus.vocabulary));
  const idOf = indexKeys(vocabulary.keys);
  const mentions = sumOf(vocabulary.counts);
  const meanWeight =
    sumOf(corpora.map(({ corpus, weight }) => weight * sumOf(corpus.vocabulary.counts))) / mentions;
  const frequencies = new Float64Array(vocabulary.keys.length);
  const parts = corpora.map(({ corpus, weight }): Part => {
    const ids = Uint32Array.from(corpus.vocabulary.keys, (key) => idOf.get(key)!);
    const repeats = weight / meanWeight;
    ids.forEach((id, own) => (frequencies[id] += repeats * corpus.vocabulary.counts[own]));
    const visits = Math.max(1, Math.ceil(repeats - 1e-9));
    return { corpus, ids, visits, chance: repeats / visits };
  });
  const keep = frequencies.map((frequency) => chanceToKeep(frequency / mentions, settings.subsample));
  return {
    draws: 'bags',
    vocabulary,
    frequencies,
    window: settings.window,
    stages: settings.epochs,
    words: settings.epochs * mentions,
    bytes: bytesPerBuffer,
    chunks: (_, random) => epoch(parts, keep, settings, random),
  };
}

/** word2vec's rule for thinning out common words. */
function chanceToKeep(share: number, subsample: number): number {
  return subsample === 0 ? 1 : Math.sqrt(subsample / share) + subsample / share;
}

async function* epoch(
  parts: Part[],
  keep: Float64Array,
  { window, alignTiles }: BagSettings,
  random: Random,
): AsyncGenerator<Chunk> {
  const writer = new ChunkWriter(window, alignTiles, random);
  const visits = random.shuffle(
    parts.flatMap((part) =>
      Array.from({ length: part.visits * part.corpus.blocks }, (_, i) => ({
        part,
        index: i % part.corpus.blocks,
      })),
    ),
  );
  const total = sumOf(parts.map(({ corpus, visits, chance }) => corpus.bags * visits * chance));
  const buffers = Math.ceil(visits.length / blocksPerBuffer);
  let done = 0;
  for (let turn = 0; turn < buffers; turn++) {
    const cut = (at: number) => Math.floor((at * visits.length) / buffers);
    const chosen = visits.slice(cut(turn), cut(turn + 1));
    const read = chosen.map(async ({ part, index }) => ({ part, block: await part.corpus.readBlock(index) }));
    const buffer = new ShuffleBuffer(await Promise.all(read), keep, random);
    while (buffer.fill(writer))
      yield { words: writer.take(), through: Math.min(1, (done + buffer.done) / total) };
    done += buffer.done;
  }
  yield { words: writer.take(), through: 1 };
}

/** The bags of a few blocks in random order, each subsampled and, unless it is a sequence, shuffled. */
class ShuffleBuffer {
  private readonly order: Uint32Array;
  private taken = 0;
  private bag = new Uint32Array(256);
  private size = 0;
  private written = 0;

  constructor(
    private readonly blocks: { part: Part; block: Block }[],
    private readonly keep: Float64Array,
    private readonly random: Random,
  ) {
    const order = new Uint32Array(sumOf(blocks.map(({ block }) => block.patients.length)));
    let length = 0;
    blocks.forEach(({ part, block }, slot) => {
      for (let bag = 0; bag < block.patients.length; bag++) {
        if (part.chance >= 1 || random.float() < part.chance) order[length++] = bag * blocksPerBuffer + slot;
      }
    });
    this.order = random.shuffle(order.subarray(0, length));
  }

  /** Bags written so far, with the share of one that is cut short. */
  get done(): number {
    return this.taken - (this.written < this.size ? 1 - this.written / this.size : 0);
  }

  /** Writes until the chunk is full, or gives false on running out of bags. */
  fill(writer: ChunkWriter): boolean {
    while (!writer.isFull) {
      if (this.written < this.size) this.written = writer.write(this.bag, this.size, this.written);
      else if (this.taken < this.order.length) this.takeBag();
      else return false;
    }
    return true;
  }

  /** Reads the start of the next few bags in a loop so short that their cache misses overlap. */
  private fetchAhead(): void {
    const { order, blocks, bag } = this;
    for (let i = this.taken, end = Math.min(order.length, i + bagsPerFetch); i < end; i++) {
      const { offsets, concepts } = blocks[order[i] % blocksPerBuffer].block;
      bag[0] = concepts[offsets[Math.floor(order[i] / blocksPerBuffer)]];
    }
  }

  private takeBag(): void {
    const { keep, random } = this;
    if (this.taken % bagsPerFetch === 0) this.fetchAhead();
    const place = this.order[this.taken++];
    const { part, block } = this.blocks[place % blocksPerBuffer];
    const index = Math.floor(place / blocksPerBuffer);
    const start = block.offsets[index];
    const end = block.offsets[index + 1];
    if (end - start > this.bag.length) this.bag = new Uint32Array(2 * (end - start));
    const bag = this.bag;
    let size = 0;
    for (let i = start; i < end; i++) {
      const id = part.ids[block.concepts[i]];
      if (keep[id] < 1 && random.float() >= keep[id]) continue;
      const at = part.corpus.ordered ? size : random.below(size + 1);
      bag[size++] = bag[at];
      bag[at] = id;
    }
    this.size = size < 2 ? 0 : size;
    this.written = 0;
  }
}

async function requirePair(corpora: Corpus[]): Promise<void> {
  for (const corpus of corpora) {
    for (let index = 0; index < corpus.blocks; index++) {
      const { offsets } = await corpus.readBlock(index);
      if (offsets.some((end, bag) => bag > 0 && end - offsets[bag - 1] >= 2)) return;
    }
  }
  throw nothingToLearn('No bag holds two concepts');
}
