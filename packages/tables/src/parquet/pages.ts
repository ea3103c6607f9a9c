// A column of a row group is an uncompressed dictionary page and a data page or, for floats, a data page alone.
// Places in the dictionary take 16 or 32 bits, so that they lie in the file as they do in memory.

import { Cursor, encode, varint } from './thrift.js';

export const encodings = { plain: 0, runs: 3, dictionary: 8 };
const pageTypes = { data: 0, dictionary: 2 };
/** Places are written as runs if they repeat this many times on average. */
const shortestRun = 8;

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function page(type: number, details: Record<number, Record<number, number>>, body: Buffer[]): Buffer[] {
  const size = body.reduce((sum, { length }) => sum + length, 0);
  return [encode({ 1: type, 2: size, 3: size, ...details }), ...body];
}

export function dictionaryPage(values: string[] | Int32Array): Buffer[] {
  const details = { 7: { 1: values.length, 2: encodings.plain } };
  if (!Array.isArray(values)) return page(pageTypes.dictionary, details, [bytesOf(values)]);
  const bytes = Buffer.allocUnsafe(values.reduce((sum, { length }) => sum + 4 + 3 * length, 0));
  let end = 0;
  for (const text of values) {
    const length = bytes.write(text, end + 4);
    end = bytes.writeUInt32LE(length, end) + length;
  }
  return page(pageTypes.dictionary, details, [bytes.subarray(0, end)]);
}

/**
 * @param filled A bit for each row, set unless it is NULL.
 * @param values Floats, or places in a dictionary of `size` values, for the rows that are filled.
 */
export function dataPage(
  rows: number,
  filled: Uint8Array,
  values: Float32Array | Uint32Array,
  size: number,
): Buffer[] {
  const groups = Math.ceil(rows / 8);
  const levels = Buffer.from(
    values.length === rows
      ? [...varint(2 * rows), 1]
      : [...varint(2 * groups + 1), ...filled.subarray(0, groups)],
  );
  const isFloat = values instanceof Float32Array;
  const details = {
    5: { 1: rows, 2: isFloat ? encodings.plain : encodings.dictionary, 3: encodings.runs, 4: encodings.runs },
  };
  const body = isFloat ? [bytesOf(values)] : encodePlaces(values, size > 2 ** 16 ? 4 : 2);
  return page(pageTypes.data, details, [bytesOf(Uint32Array.of(levels.length)), levels, ...body]);
}

function encodePlaces(places: Uint32Array, width: 2 | 4): Buffer[] {
  const runs = [8 * width];
  let [start, count] = [0, 0];
  for (; start < places.length && count <= 1 + places.length / shortestRun; count++) {
    const first = start;
    start = endOfRun(places, first);
    if (start - first < 64) runs.push(2 * (start - first));
    else runs.push(...varint(2 * (start - first)));
    for (let byte = 0; byte < width; byte++) runs.push((places[first] >>> (8 * byte)) & 255);
    // The start of a column shows well enough that it has no runs.
    if (count > 4096 && start < shortestRun * count) break;
  }
  if (start === places.length) return [Buffer.from(runs)];
  const groups = Math.ceil(places.length / 8);
  const packed = new (width === 2 ? Uint16Array : Uint32Array)(8 * groups);
  packed.set(places);
  return [Buffer.from([8 * width, ...varint(2 * groups + 1)]), bytesOf(packed)];
}

function endOfRun(places: Uint32Array, start: number): number {
  let end = start + 1;
  while (end < places.length && places[end] === places[start]) end++;
  return end;
}

/** Reads back the two pages. `places` gets each row's place in the dictionary, which ends in `null` if a row has that. */
export function readPages(bytes: Buffer, isText: boolean, places: Uint32Array): (string | number | null)[] {
  const cursor = new Cursor(bytes);
  const [, , , size] = cursor.numbers();
  if (size > bytes.length) throw new RangeError('The dictionary is larger than its page.');
  const next = () => cursor.take(4).readInt32LE();
  const values = isText
    ? Array.from({ length: size }, () => cursor.take(next()).toString())
    : Array.from({ length: size }, next);

  cursor.numbers();
  const levels = new Cursor(cursor.take(next()));
  const filled = levels.varint() % 2 === 1 ? levels.take(Math.ceil(places.length / 8)) : undefined;
  const width = cursor.take(1)[0] / 8;
  let count = 0;
  while (cursor.at < bytes.length) {
    const head = cursor.varint();
    const length = Math.floor(head / 2);
    if (head % 2 === 0) places.fill(cursor.take(width).readUIntLE(0, width), count, (count += length));
    else {
      const packed = new (width === 2 ? Uint16Array : Uint32Array)(
        new Uint8Array(cursor.take(8 * length * width)).buffer,
      );
      places.set(packed.subarray(0, places.length - count), count);
      count += packed.length;
    }
  }
  const wanted = filled ? spread(places, filled, size) : places.length;
  if (count < wanted || count >= wanted + 8) throw new RangeError('The page has too few or too many values.');
  return filled ? [...values, null] : values;
}

/** Moves the places of the filled rows to those rows, and gives their number. */
function spread(places: Uint32Array, filled: Uint8Array, none: number): number {
  const isFilled = (row: number) => (filled[row >> 3] >> (row & 7)) & 1;
  let count = 0;
  for (let row = 0; row < places.length; row++) count += isFilled(row);
  for (let row = places.length - 1, from = count; row >= 0; row--)
    places[row] = isFilled(row) ? places[--from] : none;
  return count;
}
