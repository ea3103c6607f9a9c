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
  private concepts: number[] = [];
  private patients = 0;
  private bags = 0;
  private blocks = 0;

  /** @param prefix The start of each block's path, inside a scratch folder. */
  constructor(private readonly prefix: string) {}

  /** Adds a bag. Those of one patient must come one after another, and only the first is `newPatient`. */
  add(bag: ArrayLike<number>, newPatient: boolean): void {
    if (newPatient) {
      if (this.concepts.length >= mentionsPerBlock) this.flush();
      this.patients++;
    }
    for (let i = 0; i < bag.length; i++) this.concepts.push(bag[i]);
    this.offsets.push(this.concepts.length);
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
    const words = new Uint32Array([this.owners.length].concat(this.offsets, this.owners, this.concepts));
    writeFileSync(this.path(this.blocks++), words, { mode: 0o600 });
    this.offsets = [0];
    this.owners = [];
    this.concepts = [];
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
