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
  /** The most records that are given in a list. */
  longest: number;
}

/** Sorts several lists of records side by side. */
export class RecordSorter {
  /** Where to put each list. */
  readonly lists: Int32Array[];
  private readonly rooms: number[][];
  private readonly places: Uint32Array;
  private readonly parameters: number[];
  private readonly words: number;

  static bytes({ layout, expansion, unwanted, bags, longest }: Sorting, lists: number): number {
    const tables = [expansion.starts, expansion.values, unwanted, bags?.ofDay];
    const own = 4 * longest * (layout.words + 2 * expansion.most * (bags ? 3 : layout.words));
    return lists * (own + 16) + tables.reduce((sum, table) => sum + (table?.byteLength ?? 0), 0);
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly sorting: Sorting,
    lists: number,
  ) {
    const { layout, expansion, unwanted, bags, longest } = sorting;
    this.words = bags ? 3 : layout.words;
    const room = () => workspace.int32(longest * expansion.most * this.words).byteOffset;
    this.lists = Array.from({ length: lists }, () => workspace.int32(longest * layout.words));
    this.rooms = this.lists.map(() => [room(), room()]);
    this.places = workspace.uint32(4 * lists);
    const plan = workspace.uint32([
      loadLayout(workspace, layout),
      workspace.int32(expansion.starts).byteOffset,
      workspace.int32(expansion.values).byteOffset,
      workspace.uint8(unwanted).byteOffset,
      ...(bags ? [workspace.int32(bags.ofDay).byteOffset, bags.first] : [0, 0]),
    ]);
    this.parameters = [plan.byteOffset, bags?.until ?? Infinity];
  }

  /** Sorts some of the lists from `first` on, which have so many records. A result lasts until its list is sorted again. */
  async sort(first: number, lengths: readonly number[]): Promise<Int32Array[]> {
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
    return lengths.map((_, at) => new Int32Array(places.buffer, places[4 * at], places[4 * at + 2] / 4));
  }
}
