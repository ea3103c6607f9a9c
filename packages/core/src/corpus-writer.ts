import { writeFileSync } from 'node:fs';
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

  finish(vocabulary: Vocabulary, { ordered }: { ordered: boolean }): Corpus {
    if (this.owners.length > 0) this.flush();
    const { patients, bags, blocks } = this;
    return { vocabulary, ordered, patients, bags, blocks, readBlock: (index) => readBlock(this.path(index)) };
  }

  private path(block: number): string {
    return `${this.prefix}.${block}`;
  }

  private flush(): void {
    const bags = this.owners.length;
    const words = new Uint32Array(2 * bags + 2 + this.mentions);
    words[0] = bags;
    words.set(this.offsets, 1);
    words.set(this.owners, bags + 2);
    words.set(this.concepts.subarray(0, this.mentions), 2 * bags + 2);
    writeFileSync(this.path(this.blocks++), words, { mode: 0o600 });
    this.offsets = [0];
    this.owners = [];
    this.mentions = 0;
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
