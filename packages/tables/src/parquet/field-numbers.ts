import type { PageTexts } from './page-texts.js';
import type { Page } from './read-pages.js';

/** A field whose columns' texts can combine in more ways than this has each of its rows looked up. */
const mostKeys = 1 << 20;
const [unknown, asked] = [-1, -2];

/** Remembers one field's numbers, by a key that is made of its columns' places, until a column has new texts. */
export class FieldNumbers {
  private texts: PageTexts[] | undefined;
  private byKey = new Int32Array();
  private keys: Int32Array = new Int32Array();
  private readonly ownKeys: Int32Array;
  /** The rows that lack a number, and the first of them with each key. */
  private readonly waiting: Int32Array;
  private readonly wanted: Int32Array;
  private waits = 0;

  /**
   * @param steps Those of its steps that have a column.
   * @param numbers Where it writes a number for each row, `stride` apart.
   */
  constructor(
    readonly steps: number[],
    private readonly numbers: Int32Array,
    private readonly stride: number,
    mostRows: number,
  ) {
    [this.ownKeys, this.waiting, this.wanted] = [0, 1, 2].map(() => new Int32Array(mostRows));
  }

  /** Writes the numbers that it knows, and gives a row with each key that it must learn. */
  take(columns: Page[], rows: number): Int32Array {
    const sizes = columns.map(({ texts }) => texts.spans.length / 2);
    const ways = sizes.reduce((product, size) => product * size, 1);
    const isByRow = columns.length > 1 && ways > mostKeys;
    if (isByRow || !this.texts?.every((texts, column) => texts === columns[column].texts))
      this.byKey = new Int32Array(isByRow ? rows : ways).fill(unknown);
    this.texts = columns.map(({ texts }) => texts);

    this.keys = isByRow || columns.length === 0 ? this.ownKeys : columns[0].places;
    if (isByRow) for (let row = 0; row < rows; row++) this.keys[row] = row;
    else
      for (let column = 1; column < columns.length; column++)
        this.extendKeys(columns[column].places, sizes[column]);
    return this.writeKnown(rows);
  }

  /** Takes the numbers of some of the rows that `take` gave, which also lie `stride` apart. */
  learn(rows: Int32Array, numbers: Uint32Array): void {
    const { byKey, keys, stride } = this;
    for (let at = 0; at < rows.length; at++) byKey[keys[rows[at]]] = numbers[at * stride];
  }

  /** Writes the other numbers, once all are learnt. */
  finish(): void {
    const { byKey, keys, numbers, stride, waiting, waits } = this;
    for (let at = 0; at < waits; at++) numbers[waiting[at] * stride] = byKey[keys[waiting[at]]];
  }

  private extendKeys(places: Int32Array, size: number): void {
    const { keys, ownKeys } = this;
    for (let row = 0; row < places.length; row++) ownKeys[row] = keys[row] * size + places[row];
    this.keys = ownKeys;
  }

  private writeKnown(rows: number): Int32Array {
    const { byKey, keys, numbers, stride, waiting, wanted } = this;
    let waits = 0;
    let wants = 0;
    for (let row = 0, to = 0; row < rows; row++, to += stride) {
      const number = (numbers[to] = byKey[keys[row]]);
      if (number >= 0) continue;
      waiting[waits++] = row;
      if (number === asked) continue;
      byKey[keys[row]] = asked;
      wanted[wants++] = row;
    }
    this.waits = waits;
    return wanted.subarray(0, wants);
  }
}
