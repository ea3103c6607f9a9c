import type { Graph, Vocabulary } from '@medvec/core';
import { mirrorTriangle } from './mirror-triangle.js';

interface Row {
  columns: Uint32Array;
  counts: Float64Array;
}

const emptyRow: Row = { columns: new Uint32Array(0), counts: new Float64Array(0) };

/** A symmetric matrix that grows a row at a time. It holds each pair once, in the row of its larger id. */
export class LowerTriangle {
  pairs = 0;
  private readonly rows: Row[];
  /** The open row, dense, so that adding to it stays in the processor's cache. */
  private readonly sums: Float64Array;
  private readonly touched: Uint32Array;
  private touchedCount = 0;
  private openRow = 0;

  constructor(private readonly vocabulary: Vocabulary) {
    const size = vocabulary.keys.length;
    this.rows = new Array<Row>(size).fill(emptyRow);
    this.sums = new Float64Array(size);
    this.touched = new Uint32Array(size);
  }

  /** Starts adding to a row, which must be closed before the next is opened. */
  open(row: number): void {
    this.openRow = row;
    const { columns, counts } = this.rows[row];
    for (let i = 0; i < columns.length; i++) this.add(columns[i], counts[i]);
  }

  /** Adds a positive amount. Columns on or above the diagonal are dropped on closing: a test here is slower. */
  add(column: number, amount: number): void {
    const sum = this.sums[column];
    if (sum === 0) this.touched[this.touchedCount++] = column;
    this.sums[column] = sum + amount;
  }

  close(): void {
    const { sums, touched, openRow } = this;
    let kept = 0;
    for (let i = 0; i < this.touchedCount; i++) {
      if (touched[i] < openRow) touched[kept++] = touched[i];
      else sums[touched[i]] = 0;
    }
    this.touchedCount = 0;
    if (kept === 0) return;

    const added = kept - this.rows[openRow].columns.length;
    if (added > 0) this.rows[openRow] = { columns: touched.slice(0, kept), counts: new Float64Array(kept) };
    this.pairs += added;
    const { columns, counts } = this.rows[openRow];
    for (let i = 0; i < kept; i++) {
      counts[i] = sums[columns[i]];
      sums[columns[i]] = 0;
    }
  }

  toGraph(): Graph {
    return mirrorTriangle(this.vocabulary, () => this.rows.map((entries, row) => ({ row, ...entries })));
  }
}
