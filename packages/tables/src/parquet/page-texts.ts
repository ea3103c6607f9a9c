import { isAscii, isUtf8 } from 'node:buffer';
import { isoDay, millisecondsPerDay, remember } from '@medvec/core';
import type { SchemaElement } from 'hyparquet';
import { readPlain } from 'hyparquet/src/plain.js';

export interface PageTexts {
  bytes: Uint8Array;
  /** The start and the length of each text, and then of an empty one, which stands for NULL. */
  spans: Int32Array;
}

/** Reads values in Parquet's plain encoding, as many as `places` has room for, and notes each one's place there. */
export type PlainReader = (bytes: Uint8Array, places: Int32Array) => PageTexts;

const endOfTime = 2n ** 63n - 1n;
const unitsPerMillisecond = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/**
 * A reader that gives the text that DuckDB would, if there is one for this column.
 * @param type DuckDB's name for its type.
 * @param isDate Whether only the day of a timestamp is wanted.
 */
export function plainReader(element: SchemaElement, type: string, isDate: boolean): PlainReader | undefined {
  const { type: stored, logical_type: logical, converted_type: converted } = element;
  if (stored === 'BYTE_ARRAY') return type === 'VARCHAR' ? readStrings : undefined;
  if (stored !== 'INT32' && stored !== 'INT64') return undefined;
  if (/^(TINYINT|SMALLINT|INTEGER|BIGINT)$/.test(type)) return numberReader(stored, String);
  if (type === 'DATE') return numberReader(stored, dayText);
  if (!isDate || !type.startsWith('TIMESTAMP')) return undefined;
  const unit =
    logical?.type === 'TIMESTAMP' ? logical.unit : converted === 'TIMESTAMP_MILLIS' ? 'MILLIS' : 'MICROS';
  const perDay = BigInt(millisecondsPerDay * unitsPerMillisecond[unit]);
  return numberReader(stored, dayText, (value) => dayOf(BigInt(value), perDay));
}

/** NaN for the two numbers that stand for infinity. */
function dayOf(time: bigint, perDay: bigint): number {
  if (time >= endOfTime || time <= -endOfTime) return NaN;
  // Division rounds towards 1970.
  return Number((time < 0n ? time - perDay + 1n : time) / perDay);
}

type Whole = number | bigint;

/** Every row group and file has much the same days. */
const dayTexts = new Map<Whole, string>();

function dayText(day: Whole): string {
  return remember(dayTexts, day, () => {
    const text = isoDay(Number(day));
    if (!/^(?!0000)\d{4}-/.test(text)) throw new RangeError('The year has not four digits.');
    return text;
  });
}

function readStrings(bytes: Uint8Array, places: Int32Array): PageTexts {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const spans = new Int32Array(2 * places.length + 2);
  const isPlain = isAscii(bytes);
  for (let place = 0, end = 0; place < places.length; place++) {
    const start = end + 4;
    end = start + view.getUint32(end, true);
    if (end > bytes.length || !(isPlain || isUtf8(bytes.subarray(start, end))))
      throw new RangeError('A text is damaged.');
    spans[2 * place] = start;
    spans[2 * place + 1] = end - start;
    places[place] = place;
  }
  return { bytes, spans };
}

/** Each distinct number is written once. */
function numberReader(
  stored: 'INT32' | 'INT64',
  write: (value: Whole) => string,
  round = (value: Whole) => value,
): PlainReader {
  return (bytes, places) => {
    // A copy has a buffer of its own, past whose end the library cannot read.
    const view = new DataView(new Uint8Array(bytes).buffer);
    const values = readPlain({ view, offset: 0 }, stored, places.length, undefined) as ArrayLike<Whole>;
    const placeOf = new Map<Whole, number>();
    for (let at = 0; at < places.length; at++) {
      if (at > 0 && values[at] === values[at - 1]) places[at] = places[at - 1];
      else {
        const value = round(values[at]);
        places[at] = placeOf.get(value) ?? placeOf.set(value, placeOf.size).size - 1;
      }
    }
    const texts = Array.from(placeOf.keys(), (value) => write(value));
    const spans = new Int32Array(2 * texts.length + 2);
    let start = 0;
    texts.forEach(({ length }, place) => {
      spans[2 * place] = start;
      spans[2 * place + 1] = length;
      start += length;
    });
    return { bytes: Buffer.from(texts.join(''), 'latin1'), spans };
  };
}
