import { noDay } from '@medvec/core';
import { copyInto } from '@medvec/kernels';
import type { ByteWriter, SchemaElement } from 'hyparquet-writer';
import type { Column, OutputType, Texts } from '../column-batches.js';
import { writePages, type Dictionary, type Numbers } from './write-pages.js';

const formats = {
  VARCHAR: { type: 'BYTE_ARRAY', converted_type: 'UTF8', Values: Int32Array },
  DATE: { type: 'INT32', converted_type: 'DATE', Values: Int32Array },
  INTEGER: { type: 'INT32', Values: Int32Array },
  FLOAT: { type: 'FLOAT', Values: Float32Array },
  DOUBLE: { type: 'DOUBLE', Values: Float64Array },
} as const;

/**
 * One column of a row group. Text comes as places in a list, so each distinct one is looked up once. A writer that is
 * given whole rows must hash every cell to make its dictionary, which takes longer than reading the records did.
 */
export class ParquetChunk {
  readonly element: SchemaElement;
  private readonly texts = new Map<string, number>();
  /** As in a `Column`, with a text's place among `texts`. */
  private readonly values: Numbers;
  private rows = 0;
  /** The place among `texts` of each in the last list that was given, or -1 until a row has it. */
  private last: { given: Texts; indexes: Int32Array } | undefined;

  constructor(name: string, type: OutputType, mostRows: number) {
    const { Values, ...format } = formats[type];
    this.element = { name, repetition_type: 'OPTIONAL', ...format };
    this.values = new Values(mostRows);
  }

  add(column: Column, from: number, to: number): void {
    if (ArrayBuffer.isView(column)) copyInto(this.values, column.subarray(from, to), this.rows);
    else if ('places' in column) this.addTexts(column.texts, column.places.subarray(from, to));
    else
      this.addTexts(
        column.slice(from, to),
        new Uint32Array(to - from).map((_, row) => row),
      );
    this.rows += to - from;
  }

  /** Writes the rows so far, and forgets them. Gives the chunk's entry for the footer. */
  write(writer: ByteWriter) {
    const { element, rows, texts } = this;
    const { values, levels } = withoutNulls(this.values.subarray(0, rows));
    const dictionary =
      texts.size > 0
        ? { entries: Array.from(texts.keys(), (text) => Buffer.from(text)), first: 0 }
        : values instanceof Int32Array
          ? rangeOf(values)
          : undefined;
    this.rows = 0;
    this.last = undefined;
    texts.clear();
    return writePages(writer, element, { rows, values, levels, dictionary });
  }

  private addTexts(given: Texts, places: Uint32Array): void {
    const { texts, rows } = this;
    if (this.last?.given !== given || this.last.indexes.length !== given.length)
      this.last = { given, indexes: new Int32Array(given.length).fill(-1) };
    const { indexes } = this.last;
    const values = this.values as Int32Array;
    for (let row = 0; row < places.length; row++) {
      const place = places[row];
      if (indexes[place] < 0) indexes[place] = indexOf(given[place], texts);
      values[rows + row] = indexes[place];
    }
  }
}

function indexOf(text: string | null, texts: Map<string, number>): number {
  return text ? (texts.get(text) ?? texts.set(text, texts.size).size - 1) : noDay;
}

/** Moves the other values to the front. `levels` has 0 for each NULL, and is left out if there is none. */
function withoutNulls(values: Numbers): { values: Numbers; levels?: Uint8Array } {
  const none = values instanceof Int32Array ? noDay : NaN;
  if (!values.includes(none)) return { values };
  const levels = new Uint8Array(values.length);
  let filled = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value === none || Number.isNaN(value)) continue;
    values[filled++] = value;
    levels[row] = 1;
  }
  return { values: values.subarray(0, filled), levels };
}

/** Days and counts lie close together, so all that lie between the least and the greatest serve as a dictionary. */
function rangeOf(values: Int32Array): Dictionary | undefined {
  if (values.length === 0) return undefined;
  let first = values[0];
  let last = first;
  for (let at = 0; at < values.length; at++) {
    if (values[at] < first) first = values[at];
    if (values[at] > last) last = values[at];
  }
  if (last - first >= values.length / 4) return undefined;
  return { entries: Array.from({ length: last - first + 1 }, (_, place) => first + place), first };
}
