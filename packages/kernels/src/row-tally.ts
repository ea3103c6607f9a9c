import { loadTable, numbersAtOnce, tableBytes, type NumberedRowsShape } from './numbered-rows.js';
import type { Workspace } from './workspace.js';

export interface Tallying {
  /** By number, 1 for a patient whom training does not see. Nor does it see what was known from `until` on. */
  isHeld?: Uint8Array;
  until?: number;
  /** The place of the term whose numbers are listed for each part, and the verdict of a row that is filtered out. */
  listed: number;
  filtered: number;
}

export interface RowCounts {
  /** By verdict, the rows. */
  verdicts: Float64Array;
  /** By number, in the rows that are read: a patient's filled cells, and the rows of a date or a cell. */
  uses: Int32Array;
  /** By number, the rows of a cell that training does not see. */
  unseen: Int32Array;
}

/** Each task has counts of its own, so with very many numbers there are fewer tasks. */
const mostCountBytes = 1 << 28;

/** Counts the rows that have each verdict and each number. */
export class RowTally {
  /** Where to put rows: one can be filled while the other is counted. */
  readonly rooms: Uint32Array[];
  private readonly table: number;
  private readonly tallies: Record<'state' | 'verdicts' | 'uses' | 'unseen' | 'met', Uint32Array>[];
  private readonly parameters: number[];

  static bytes(shape: NumberedRowsShape, threads: number): number {
    const [size, rows] = [shape.verdicts.length, RowTally.rowsOf(shape)];
    return tableBytes(shape, rows) + 5 * size + RowTally.tasksOf(shape, threads) * 8 * size + 4 * rows;
  }

  private static rowsOf({ width }: NumberedRowsShape): number {
    return Math.ceil(numbersAtOnce / width);
  }

  private static tasksOf({ verdicts }: NumberedRowsShape, threads: number): number {
    return Math.min(2 * threads, Math.ceil(mostCountBytes / (8 * verdicts.length + 1)));
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly shape: NumberedRowsShape,
    private readonly tallying: Tallying,
  ) {
    const [size, rows] = [shape.verdicts.length, RowTally.rowsOf(shape)];
    const tasks = RowTally.tasksOf(shape, workspace.pool.threads);
    ({ address: this.table, rooms: this.rooms } = loadTable(workspace, shape, rows));
    const states = workspace.uint32(16 * tasks);
    this.tallies = Array.from({ length: tasks }, (_, task) => {
      const lengths = [shape.kept + 1, size, size, Math.ceil(rows / tasks)];
      const [verdicts, uses, unseen, met] = lengths.map((length) => workspace.uint32(length));
      const state = states.subarray(16 * task);
      state.set([verdicts, uses, unseen, met].map(({ byteOffset }) => byteOffset));
      return { state, verdicts, uses, unseen, met };
    });
    const { isHeld, until = Infinity, listed } = tallying;
    const [held, stamps] = [workspace.uint8(isHeld ?? size), workspace.uint32(size)];
    this.parameters = [states.byteOffset, held.byteOffset, until, stamps.byteOffset, 4 * listed];
  }

  /**
   * Counts rows that lie in one of the `rooms`. Parts must come in order. It gives the listed numbers that are new in
   * this part, some perhaps twice: each is doubled, plus 1 unless its row was filtered out.
   */
  async add(numbers: Uint32Array, part: number): Promise<Uint32Array[]> {
    const { tallies } = this;
    const tasks = tallies.length;
    const rows = [this.table, this.workspace.addressOf(numbers), numbers.length / this.shape.width];
    const parameters = [tasks, ...rows, ...this.parameters, 2 * part + 1, this.tallying.filtered];
    await this.workspace.pool.start([{ kernel: 'tallyRowsTask', tasks, parameters }], 8 * numbers.length);
    return tallies.map(({ state, met }) => met.slice(0, (state[4] - state[3]) / 4));
  }

  totals(): RowCounts {
    const sum = <Totals extends Int32Array | Float64Array>(name: keyof RowCounts, totals: Totals) => {
      for (const { [name]: counts } of this.tallies) addCounts(totals, counts);
      return totals;
    };
    const { kept, verdicts } = this.shape;
    return {
      verdicts: sum('verdicts', new Float64Array(kept + 1)),
      uses: sum('uses', new Int32Array(verdicts.length)),
      unseen: sum('unseen', new Int32Array(verdicts.length)),
    };
  }
}

function addCounts(totals: Int32Array | Float64Array, counts: Uint32Array): void {
  for (let at = 0; at < totals.length; at++) totals[at] += counts[at];
}
