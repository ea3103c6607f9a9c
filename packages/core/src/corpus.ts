/** The concepts of a corpus or graph. A concept's id is its position. */
export interface Vocabulary {
  /** In a corpus: the commonest first, ties by key. */
  keys: string[];
  /** Mentions of each concept. */
  counts: Float64Array;
}

/** Bag `i` is `concepts.subarray(offsets[i], offsets[i + 1])`, and belongs to `patients[i]`. */
export interface Block {
  offsets: Uint32Array;
  concepts: Uint32Array;
  /** Ordinals, never the user's ids. A patient's bags are adjacent and lie in one block. */
  patients: Uint32Array;
}

/** A re-readable stream of bags of concept ids. Only a block at a time need fit in memory. */
export interface Corpus {
  vocabulary: Vocabulary;
  /** True for sequences, whose order matters and which may repeat a concept. False for sets. */
  ordered: boolean;
  patients: number;
  bags: number;
  blocks: number;
  /**
   * Blocks may be read in any order. The caller must not change them.
   * @param room Memory that the block may be read into, which spares making more for each.
   */
  readBlock(index: number, room?: Uint32Array): Promise<Block>;
}
