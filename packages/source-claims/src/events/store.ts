import type { OptionPath } from '@medvec/sdk';
import type { RowsOptions } from '../options/options.js';
import type { CheckedRows, Reading } from '../rows/check-rows.js';
import type { Inputs } from '../rows/terms.js';

/** A table's rows, wherever they are kept. */
export interface StoredRows extends CheckedRows {
  /** SQL for each filled cell's `field` and `text`, with `n`, the rows that have it, and `seen`, those of training. */
  countCells: string;
}

/** What each of some distinct cells of a table stands for. A cell may be listed more than once. */
export interface CellValues<Rows, Value> {
  rows: Rows;
  values: [field: string, cell: string, value: Value][];
}

/** Where a source keeps its rows: as numbers on this machine, or in tables on a cluster. */
export interface Store<Rows extends StoredRows> {
  read(table: RowsOptions, option: OptionPath, reading: Reading, opened?: Inputs): Promise<Rows>;
  /**
   * The distinct training patients who have each name, in order. It is given all of the source's tables.
   * @param enough A count need not go on beyond this.
   */
  countPatients(tables: CellValues<Rows, string>[], enough?: number): Promise<Map<string, number>>;
}
