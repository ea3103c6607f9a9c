import { openRows, type Bags } from './mention-index.js';
import { loadLayout, type RecordLayout } from './numbered-rows.js';
import type { Workspace } from './workspace.js';

/** What is made of each record before they are sorted. See assembly/expand-records.ts. */
export interface Sorting {
  layout: RecordLayout;
  /** The values of cell `i` lie from `starts[i]` up to `starts[i + 1]`, and no cell has more than `most`. */
  expansion: { starts: Int32Array; values: Int32Array; most: number };
  /** By patient, 1 to leave their records out. */
  unwanted: Uint8Array;
  /** With these, a record becomes a patient, a bag and a value, unless it was known only from `until` on. */
  bags?: { first: number; ofDay: Int32Array; until: number | undefined };
  /** Records are sorted by so many of their first words. */
  keys: number;
  /** With this, the number of values, the records of bags are also made into blocks and tallied. */
  concepts?: number;
  /** The most records that are given in a list. */
  longest: number;
}

export interface SortedList {
  records: Int32Array;
  /** Its patients are counted from 0. It is empty unless `concepts` was given. */
  block: Bags;
}

/** Sorts several lists of records side by side. */
export class RecordSorter {
  /** Where to put each list. */
  readonly lists: Int32Array[];
  private readonly rooms: number[][];
  private readonly places: Uint32Array;
  private readonly parameters: number[];
  private readonly words: number;
  private readonly tallies: number[];

  static bytes(
    { layout, expansion, unwanted, bags, concepts = 0, longest }: Sorting,
    lists: number,
    threads: number,
  ): number {
    const tables = [expansion.starts, expansion.values, unwanted, bags?.ofDay];
    const own = 4 * longest * (layout.words + 2 * expansion.most * (bags ? 3 : layout.words));
    return (
      lists * (own + 24) +
      12 * concepts * threads +
      tables.reduce((sum, table) => sum + (table?.byteLength ?? 0), 0)
    );
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly sorting: Sorting,
    lists: number,
  ) {
    const { layout, expansion, unwanted, bags, concepts, longest } = sorting;
    this.tallies = concepts === undefined ? [0, 0] : openRows(workspace, concepts, 12);
    this.words = bags ? 3 : layout.words;
    const room = () => workspace.int32(longest * expansion.most * this.words + 1).byteOffset;
    this.lists = Array.from({ length: lists }, () => workspace.int32(longest * layout.words));
    this.rooms = this.lists.map(() => [room(), room()]);
    this.places = workspace.uint32(4 * lists);
    const plan = workspace.uint32([
      loadLayout(workspace, layout),
      workspace.int32(expansion.starts).byteOffset,
      workspace.int32(expansion.values).byteOffset,
      workspace.uint8(unwanted).byteOffset,
      ...(bags ? [workspace.int32(bags.ofDay).byteOffset, bags.first] : [0, 0]),
      ...this.tallies,
    ]);
    this.parameters = [plan.byteOffset, bags?.until ?? Infinity];
  }

  /** Sorts some of the lists from `first` on, which have so many records. A result lasts until its list is sorted again. */
  async sort(first: number, lengths: readonly number[]): Promise<SortedList[]> {
    const { lists, rooms, words } = this;
    const { layout, keys } = this.sorting;
    const places = this.places.subarray(4 * first);
    lengths.forEach((length, at) =>
      places.set([...rooms[first + at], 4 * layout.words * length, lists[first + at].byteOffset], 4 * at),
    );
    const parameters = [...this.parameters, places.byteOffset, words, keys];
    const work = 8 * words * keys * lengths.reduce((sum, length) => sum + length, 0);
    await this.workspace.pool.start(
      [{ kernel: 'sortExpandedTask', tasks: lengths.length, parameters }],
      work,
    );
    return lengths.map((_, at) => this.listAt(places.subarray(4 * at)));
  }

  /** For each value, the bags and the distinct patients that the blocks so far have it in. */
  tally(): { mentions: Float64Array; patients: Float64Array } {
    const { concepts = 0 } = this.sorting;
    const [mentions, patients] = [new Float64Array(concepts), new Float64Array(concepts)];
    const [first, bytes] = this.tallies;
    for (let thread = 0; thread < this.workspace.pool.threads; thread++) {
      const own = new Uint32Array(this.places.buffer, first + thread * bytes, 3 * concepts);
      for (let concept = 0; concept < concepts; concept++) {
        mentions[concept] += own[3 * concept];
        patients[concept] += own[3 * concept + 1];
      }
    }
    return { mentions, patients };
  }

  private listAt([sorted, spare, bytes, made]: Uint32Array): SortedList {
    const { buffer } = this.places;
    const records = new Int32Array(buffer, sorted, bytes / 4);
    const [length, bags] = this.sorting.concepts === undefined ? [0, 0] : [bytes / 12, made];
    const words = (first: number, count: number) => new Uint32Array(buffer, spare + 4 * first, count);
    const offsets = bags > 0 ? words(length, bags + 1) : Uint32Array.of(0);
    return {
      records,
      block: { offsets, concepts: words(0, offsets[bags]), patients: words(2 * length + 1, bags) },
    };
  }
}
