import { codingLimits, copyInto, type CellPlaces, type RowCoder } from '@medvec/kernels';
import { FieldNumbers } from './field-numbers.js';
import type { PageTexts } from './page-texts.js';
import type { BatchLimits } from './read-columns.js';
import type { Page } from './read-pages.js';

const batch = { rows: 1 << 13, cells: 1 << 18 };

/** Codes rows that come as places among texts. It looks up each distinct set of a field's places only once. */
export class PageCoder {
  readonly limits: BatchLimits;
  private readonly fields: FieldNumbers[] = [];
  private readonly numbers: Int32Array;
  /** Each column has a share of the coder's room for text. These are there now. */
  private readonly loaded: PageTexts[] = [];

  /** @param columnOf For each step, its place among so many columns, or undefined if it is always empty. */
  constructor(
    private readonly coder: RowCoder,
    private readonly columnOf: CellPlaces,
    columns: number,
  ) {
    const rows = Math.min(batch.rows, Math.ceil(batch.cells / coder.steps.length));
    this.limits = { rows, bytes: Math.floor(coder.cellText.length / columns) };
    this.numbers = new Int32Array(rows * coder.fields);
    let steps: number[] = [];
    coder.steps.forEach(({ endsField }, step) => {
      if (columnOf[step] !== undefined) steps.push(step);
      if (!endsField) return;
      this.fields.push(
        new FieldNumbers(steps, this.numbers.subarray(this.fields.length), coder.fields, rows),
      );
      steps = [];
    });
  }

  /** Takes the same rows of each column. */
  async code(columns: Page[]): Promise<void> {
    const { coder, fields, loaded, columnOf } = this;
    const rows = columns[0].places.length;
    columns.forEach(({ texts }, column) => {
      if (loaded[column] !== texts)
        copyInto<Uint8Array>(coder.cellText, texts.bytes, column * this.limits.bytes);
      loaded[column] = texts;
    });
    const wanted = fields.map((field) =>
      field.take(
        field.steps.map((step) => columns[columnOf[step]!]),
        rows,
      ),
    );
    const most = Math.max(...wanted.map(({ length }) => length));
    for (let first = 0; first < most; first += codingLimits.rows)
      await this.lookUp(
        columns,
        wanted.map((own) => own.subarray(first, first + codingLimits.rows)),
      );
    for (const field of fields) field.finish();
    coder.addRows(new Uint32Array(this.numbers.buffer, 0, rows * coder.fields));
  }

  /** Gives the coder these rows of each field, side by side. The first row pads the shorter lists. */
  private async lookUp(columns: Page[], wanted: Int32Array[]): Promise<void> {
    const { coder, fields, columnOf } = this;
    const count = Math.max(...wanted.map(({ length }) => length));
    fields.forEach(({ steps }, field) => {
      for (const step of steps) this.fillCells(step, columns[columnOf[step]!], wanted[field], count);
    });
    const cells = columnOf.map((column, step) => (column === undefined ? undefined : step));
    const numbers = await coder.numberColumns(count, cells.length, cells);
    fields.forEach((field, place) => field.learn(wanted[place], numbers.subarray(place)));
  }

  private fillCells(step: number, { texts: { spans }, places }: Page, rows: Int32Array, count: number): void {
    const cells = this.coder.cells.subarray(4 * codingLimits.rows * step);
    const address = this.coder.cellText.byteOffset + this.columnOf[step]! * this.limits.bytes;
    for (let at = 0; at < count; at++) {
      const span = 2 * places[at < rows.length ? rows[at] : 0];
      cells[4 * at] = spans[span + 1];
      cells[4 * at + 2] = address + spans[span];
    }
  }
}
