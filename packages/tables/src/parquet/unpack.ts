import { readVarInt } from 'hyparquet/src/thrift.js';

/** Four bytes hold any value of so many bits, wherever in a byte it starts. */
const mostBits = 25;

/**
 * Reads numbers below `limit` from Parquet's mixture of runs and packed bits. The library's reader goes a byte at a
 * time, and takes as long as it does to read a CSV file.
 */
export function unpack(bytes: Uint8Array, bits: number, limit: number, values: Int32Array): void {
  if (bits > mostBits) throw new RangeError('The indexes are too wide.');
  const padded = new Uint8Array(bytes.length + 4);
  padded.set(bytes);
  const reader = { view: new DataView(padded.buffer), offset: 0 };
  const { view } = reader;
  for (let at = 0; at < values.length;) {
    const header = readVarInt(reader);
    const [count, isPacked] = [header >>> 1, header & 1];
    const end = Math.min(values.length, at + (isPacked ? 8 * count : count));
    const needed = reader.offset + Math.ceil((bits * (isPacked ? end - at : 1)) / 8);
    const largest = unpackBits(view, 8 * reader.offset, bits, values, at, isPacked ? end : at + 1);
    if (needed > bytes.length || largest >= limit) throw new RangeError('The indexes are damaged.');
    if (!isPacked) values.fill(values[at], at, end);
    reader.offset = needed;
    at = end;
  }
}

/** Gives the largest. */
function unpackBits(view: DataView, bit: number, bits: number, values: Int32Array, at: number, end: number) {
  const mask = (1 << bits) - 1;
  let largest = 0;
  for (; at < end; at++, bit += bits) {
    const value = (view.getInt32(bit >>> 3, true) >> (bit & 7)) & mask;
    values[at] = value;
    if (value > largest) largest = value;
  }
  return largest;
}
