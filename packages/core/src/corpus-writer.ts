import { appendFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Block, Corpus, Vocabulary } from './corpus.js';

/** Trainers shuffle within a block, so its size is part of what fixes their results. */
const mentionsPerBlock = 1 << 20;

/**
 * Spills bags to files as they arrive, a block a file: the number of bags, then offsets, patients and
 * concepts, all as 32-bit integers.
 */
export class CorpusWriter {
  private offsets = [0];
  private owners: number[] = [];
  private concepts = new Uint32Array(1024);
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
    if (this.mentions + size > this.concepts.length) {
      const larger = new Uint32Array(2 * (this.mentions + size));
      larger.set(this.concepts);
      this.concepts = larger;
    }
    const { concepts, mentions } = this;
    for (let i = 0; i < size; i++) concepts[mentions + i] = bag[i];
    this.mentions += size;
    this.offsets.push(this.mentions);
    this.owners.push(this.patients - 1);
    this.bags++;
  }

  /** In place of `add`: adds a block as it is. Its patients must be numbered on from those before. */
  addBlock({ offsets, patients, concepts }: Block): void {
    this.write(offsets, patients, concepts);
    this.patients = patients[patients.length - 1] + 1;
    this.bags += patients.length;
  }

  finish(vocabulary: Vocabulary, { ordered }: { ordered: boolean }): Corpus {
    if (this.owners.length > 0) this.flush();
    const { patients, bags, blocks } = this;
    return { vocabulary, ordered, patients, bags, blocks, readBlock: (index) => readBlock(this.path(index)) };
  }

  private path(block: number): string {
    return `${this.prefix}.${block}`;
  }

  private flush(): void {
    const { offsets, owners, concepts, mentions } = this;
    this.write(offsets, owners, concepts.subarray(0, mentions));
    this.offsets = [0];
    this.owners = [];
    this.mentions = 0;
  }

  private write(offsets: ArrayLike<number>, owners: ArrayLike<number>, concepts: Uint32Array): void {
    const bags = owners.length;
    const words = new Uint32Array(2 * bags + 2);
    words[0] = bags;
    words.set(offsets, 1);
    words.set(owners, bags + 2);
    const path = this.path(this.blocks++);
    writeFileSync(path, words, { mode: 0o600 });
    appendFileSync(path, new Uint8Array(concepts.buffer, concepts.byteOffset, concepts.byteLength));
  }
}

async function readBlock(path: string): Promise<Block> {
  const bytes = await readFile(path);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const bags = words[0];
  return {
    offsets: words.subarray(1, bags + 2),
    patients: words.subarray(bags + 2, 2 * bags + 2),
    concepts: words.subarray(2 * bags + 2),
  };
}
