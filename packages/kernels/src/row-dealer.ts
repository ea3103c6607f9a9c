import { loadLayout, loadTable, numbersAtOnce, tableBytes } from './numbered-rows.js';
import type { NumberedRowsShape, RecordLayout } from './numbered-rows.js';
import type { Workspace } from './workspace.js';

/** Some rows' records, partition after partition. `ends` has the word at which each partition ends. */
export interface DealtRecords {
  records: Int32Array;
  ends: Uint32Array;
}

export interface Dealing {
  layout: RecordLayout;
  /** By a patient's ordinal. */
  partitionOf: Uint16Array;
  partitions: number;
}

/** A batch gives each partition about so many records at least, which are later read in one piece. */
const recordsPerPiece = 1 << 10;

/** Makes a record of each filled cell, and deals them into partitions. */
export class RowDealer {
  /** Where to put rows: one can be filled while the other is dealt. */
  readonly rooms: Uint32Array[];
  private readonly table: number;
  private readonly outs: DealtRecords[];
  private readonly parameters: number[];
  private readonly tasks: number;
  private turn = 0;

  static bytes(shape: NumberedRowsShape, dealing: Dealing, threads: number): number {
    const { rows, words } = RowDealer.batchOf(shape, dealing);
    return (
      tableBytes(shape, rows) +
      8 * words +
      dealing.partitionOf.byteLength +
      8 * (2 * threads + 1) * (dealing.partitions + 16)
    );
  }

  private static batchOf({ width, firstField }: NumberedRowsShape, { layout, partitions }: Dealing) {
    const fields = width - firstField;
    const rows = Math.ceil(Math.max(numbersAtOnce / width, (partitions * recordsPerPiece) / fields));
    return { rows, words: rows * fields * layout.words };
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly shape: NumberedRowsShape,
    private readonly dealing: Dealing,
  ) {
    const { layout, partitionOf, partitions } = dealing;
    const { rows, words } = RowDealer.batchOf(shape, dealing);
    ({ address: this.table, rooms: this.rooms } = loadTable(workspace, shape, rows));
    this.outs = [0, 1].map(() => ({ records: workspace.int32(words), ends: workspace.uint32(partitions) }));
    this.tasks = 4 * workspace.pool.threads;
    const stride = 16 * Math.ceil(partitions / 16);
    this.parameters = [
      loadLayout(workspace, layout),
      workspace.uint8(new Uint8Array(partitionOf.buffer)).byteOffset,
      workspace.uint32(this.tasks * stride).byteOffset,
      4 * stride,
    ];
  }

  /** Deals rows that lie in one of the `rooms`. The result lasts until the call after the next. */
  async deal(numbers: Uint32Array): Promise<DealtRecords> {
    const { tasks, parameters, workspace } = this;
    const { records, ends } = this.outs[(this.turn ^= 1)];
    const rows = [this.table, workspace.addressOf(numbers), numbers.length / this.shape.width];
    const deal = (out: number) => ({
      kernel: 'dealRowsTask',
      tasks,
      parameters: [tasks, ...rows, ...parameters, out],
    });
    const placing = [tasks, ...parameters.slice(2), this.dealing.partitions, ends.byteOffset];
    const place = { kernel: 'placeRecordsTask', tasks: 1, parameters: placing };
    await workspace.pool.start([deal(0), place, deal(records.byteOffset)], 8 * numbers.length);
    return { records: records.subarray(0, ends.at(-1) ?? 0), ends: ends.slice() };
  }
}
