import type { Graph, Vocabulary } from '@medvec/core';

interface Row {
  columns: Uint32Array;
  counts: Float64Array;
  patients?: Uint32Array;
}

const emptyRow: Row = { columns: new Uint32Array(0), counts: new Float64Array(0) };

/** A symmetric matrix that grows a row at a time. It holds each pair once, in the row of its larger id. */
export class LowerTriangle {
  pairs = 0;
  private readonly rows: Row[];
  /** The open row, dense, so that adding to it stays in the processor's cache. */
  private readonly sums: Float64Array;
  private readonly touched: Uint32Array;
  /** The open row's patients, where they are counted. */
  private readonly patients: Uint32Array | undefined;
  private touchedCount = 0;
  private openRow = 0;

  /** @param minPatients Above 1, a pair reaches the graph only after this many calls of `addPatient`. */
  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly minPatients = 1,
  ) {
    const size = vocabulary.keys.length;
    this.rows = new Array<Row>(size).fill(emptyRow);
    this.sums = new Float64Array(size);
    this.touched = new Uint32Array(size);
    this.patients = minPatients > 1 ? new Uint32Array(size) : undefined;
  }

  /** Starts adding to a row, which must be closed before the next is opened. */
  open(row: number): void {
    this.openRow = row;
    const { columns, counts, patients } = this.rows[row];
    for (let i = 0; i < columns.length; i++) this.add(columns[i], counts[i]);
    if (patients) for (let i = 0; i < columns.length; i++) this.patients![columns[i]] = patients[i];
  }

  /** Adds a positive amount. Columns on or above the diagonal are dropped on closing: a test here is slower. */
  add(column: number, amount: number): void {
    const sum = this.sums[column];
    if (sum === 0) this.touched[this.touchedCount++] = column;
    this.sums[column] = sum + amount;
  }

  /** Counts one more patient for a column that has been added to. */
  addPatient(column: number): void {
    if (this.patients && column < this.openRow) this.patients[column]++;
  }

  close(): void {
    const { sums, patients, touched, openRow } = this;
    let kept = 0;
    for (let i = 0; i < this.touchedCount; i++) {
      if (touched[i] < openRow) touched[kept++] = touched[i];
      else sums[touched[i]] = 0;
    }
    this.touchedCount = 0;
    if (kept === 0) return;

    const added = kept - this.rows[openRow].columns.length;
    if (added > 0)
      this.rows[openRow] = {
        columns: touched.slice(0, kept),
        counts: new Float64Array(kept),
        patients: patients && new Uint32Array(kept),
      };
    this.pairs += added;
    const row = this.rows[openRow];
    const { columns, counts } = row;
    for (let i = 0; i < kept; i++) {
      counts[i] = sums[columns[i]];
      sums[columns[i]] = 0;
      if (!patients) continue;
      row.patients![i] = patients[columns[i]];
      patients[columns[i]] = 0;
    }
  }

  /** Mirrors the triangle. Each mirroring walks rows in order, which sorts the columns that it writes. */
  toGraph(): Graph {
    this.dropRarePairs();
    const { rows, vocabulary } = this;
    const rowStarts = new Uint32Array(rows.length + 1);
    rows.forEach(({ columns }, row) => {
      rowStarts[row + 1] += columns.length;
      for (let i = 0; i < columns.length; i++) rowStarts[columns[i] + 1]++;
    });
    for (let row = 0; row < rows.length; row++) rowStarts[row + 1] += rowStarts[row];

    const columns = new Uint32Array(2 * this.pairs);
    const counts = new Float64Array(2 * this.pairs);
    const upperStarts = rowStarts.slice(0, -1).map((start, row) => start + rows[row].columns.length);
    const nextUpper = upperStarts.slice();
    rows.forEach((lower, row) => {
      for (let i = 0; i < lower.columns.length; i++) {
        const at = nextUpper[lower.columns[i]]++;
        columns[at] = row;
        counts[at] = lower.counts[i];
      }
    });
    const nextLower = rowStarts.slice(0, -1);
    for (let row = 0; row < rows.length; row++) {
      for (let i = upperStarts[row]; i < rowStarts[row + 1]; i++) {
        const at = nextLower[columns[i]]++;
        columns[at] = row;
        counts[at] = counts[i];
      }
    }
    return { vocabulary, rowStarts, columns, counts };
  }

  private dropRarePairs(): void {
    this.rows.forEach(({ columns, counts, patients }, row) => {
      if (!patients) return;
      let kept = 0;
      for (let i = 0; i < columns.length; i++) {
        if (patients[i] < this.minPatients) continue;
        columns[kept] = columns[i];
        counts[kept++] = counts[i];
      }
      this.pairs -= columns.length - kept;
      this.rows[row] = { columns: columns.subarray(0, kept), counts: counts.subarray(0, kept) };
    });
  }
}
