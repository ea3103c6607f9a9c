import type { Workspace } from './workspace.js';

export interface RecordShape {
  /** The 32-bit integers in a record: two at least. */
  words: number;
  /** Records are sorted by so many of their first words. */
  keys: number;
  /** The most records in a list. */
  longest: number;
}

/** Sorts several lists of records side by side. See assembly/sort-records.ts. */
export class RecordSorter {
  /** Where to put each list. */
  readonly lists: Int32Array[];
  private readonly spares: Uint32Array[];
  private readonly places: Uint32Array;

  static bytes({ words, longest }: RecordShape, lists: number): number {
    return lists * (8 * words * longest + 12);
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly shape: RecordShape,
    lists: number,
  ) {
    const room = () => Array.from({ length: lists }, () => workspace.uint32(shape.words * shape.longest));
    this.lists = room().map(({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, length));
    this.spares = room();
    this.places = workspace.uint32(3 * lists);
  }

  /** Sorts the first lists, which have so many records. What it gives lasts until they are filled again. */
  async sort(lengths: readonly number[]): Promise<Int32Array[]> {
    const { workspace, places, lists, spares } = this;
    const { words, keys } = this.shape;
    lengths.forEach((length, list) =>
      places.set([lists[list].byteOffset, spares[list].byteOffset, 4 * words * length], 3 * list),
    );
    await workspace.pool.run({
      kernel: 'sortRecordsTask',
      tasks: lengths.length,
      work: 4 * words * keys * lengths.reduce((sum, length) => sum + length, 0),
      parameters: [workspace.addressOf(places), words, keys],
    });
    return lengths.map((length, list) => new Int32Array(places.buffer, places[3 * list], words * length));
  }
}
