import { appendFileSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import type { Block, Corpus, Vocabulary } from './corpus.js';

/** Trainers shuffle within a block, so its size is part of what fixes their results. */
const mentionsPerBlock = 1 << 20;

/** Room for any usual block, to give to `readBlock`. It is empty where there are too few blocks for that to pay. */
export function blockRoom({ blocks }: Pick<Corpus, 'blocks'>): Uint32Array {
  return new Uint32Array(blocks > 2 ? 4 * mentionsPerBlock : 0);
}

/**
 * Spills bags to files as they arrive, a block a file: the number of bags, then offsets, patients and
 * concepts, all as 32-bit integers.
 */
export class CorpusWriter {
  private offsets: Uint32Array = new Uint32Array(1024);
  private owners: Uint32Array = new Uint32Array(1024);
  private concepts: Uint32Array = new Uint32Array(1024);
  /** The bags and mentions of the block that is being filled. */
  private filled = 0;
  private mentions = 0;
  private patients = 0;
  private bags = 0;
  private blocks = 0;

  /** @param prefix The start of each block's path, inside a scratch folder. */
  constructor(private readonly prefix: string) {}

  /** Adds a bag. Those of one patient must come one after another, and only the first is `newPatient`. */
  add(bag: ArrayLike<number>, newPatient: boolean, size = bag.length): void {
    if (newPatient) {
      if (this.mentions >= mentionsPerBlock) this.flush();
      this.patients++;
    }
    this.makeRoom(1, size);
    const { concepts, mentions } = this;
    for (let i = 0; i < size; i++) concepts[mentions + i] = bag[i];
    this.owners[this.filled] = this.patients - 1;
    this.offsets[++this.filled] = this.mentions += size;
    this.bags++;
  }

  /** As `add` for each of a block's bags, and quicker. Its patients are all new, and are counted from 0. */
  addAll({ offsets, concepts, patients }: Block): void {
    const firstPatient = this.patients;
    for (let from = 0, to = 1; from < patients.length; from = to++) {
      if (this.mentions >= mentionsPerBlock) this.flush();
      const shift = this.mentions - offsets[from];
      while (
        to < patients.length &&
        (offsets[to] + shift < mentionsPerBlock || patients[to] === patients[to - 1])
      )
        to++;
      this.makeRoom(to - from, offsets[to] - offsets[from]);
      this.concepts.set(concepts.subarray(offsets[from], offsets[to]), this.mentions);
      for (let bag = from, at = this.filled; bag < to; bag++) {
        this.owners[at] = firstPatient + patients[bag];
        this.offsets[++at] = offsets[bag + 1] + shift;
      }
      this.filled += to - from;
      this.mentions = offsets[to] + shift;
    }
    this.bags += patients.length;
    this.patients += (patients.at(-1) ?? -1) + 1;
  }

  /** In place of `add`: adds a block as it is. Its patients must be numbered on from those before. */
  addBlock({ offsets, patients, concepts }: Block): void {
    this.write(offsets, patients, concepts);
    this.patients = patients[patients.length - 1] + 1;
    this.bags += patients.length;
  }

  finish(vocabulary: Vocabulary, { ordered }: { ordered: boolean }): Corpus {
    if (this.filled > 0) this.flush();
    const { patients, bags, blocks } = this;
    return {
      vocabulary,
      ordered,
      patients,
      bags,
      blocks,
      readBlock: (index, room) => readBlock(this.path(index), room),
    };
  }

  private path(block: number): string {
    return `${this.prefix}.${block}`;
  }

  private makeRoom(bags: number, mentions: number): void {
    if (this.mentions + mentions > this.concepts.length)
      this.concepts = grown(this.concepts, this.mentions + mentions);
    if (this.filled + bags < this.offsets.length) return;
    this.offsets = grown(this.offsets, this.filled + bags);
    this.owners = grown(this.owners, this.filled + bags);
  }

  private flush(): void {
    const { offsets, owners, concepts, filled, mentions } = this;
    this.write(offsets.subarray(0, filled + 1), owners.subarray(0, filled), concepts.subarray(0, mentions));
    this.filled = this.mentions = 0;
  }

  private write(offsets: Uint32Array, owners: Uint32Array, concepts: Uint32Array): void {
    const path = this.path(this.blocks++);
    writeFileSync(path, Uint32Array.of(owners.length), { mode: 0o600 });
    for (const { buffer, byteOffset, byteLength } of [offsets, owners, concepts])
      appendFileSync(path, new Uint8Array(buffer, byteOffset, byteLength));
  }
}

function grown(values: Uint32Array, needed: number): Uint32Array {
  const larger = new Uint32Array(2 * needed);
  larger.set(values);
  return larger;
}

async function readBlock(path: string, room: Uint32Array = new Uint32Array()): Promise<Block> {
  const file = await open(path);
  let words: Uint32Array;
  try {
    const { size } = await file.stat();
    words = size <= room.byteLength ? room.subarray(0, size / 4) : new Uint32Array(size / 4);
    for (let done = 0, bytesRead; done < size; done += bytesRead) {
      ({ bytesRead } = await file.read(words, done, size - done, done));
      if (bytesRead === 0) throw new Error(`The scratch file ${path} was cut short.`);
    }
  } finally {
    await file.close();
  }
  const bags = words[0];
  return {
    offsets: words.subarray(1, bags + 2),
    patients: words.subarray(bags + 2, 2 * bags + 2),
    concepts: words.subarray(2 * bags + 2),
  };
}
