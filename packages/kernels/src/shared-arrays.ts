// On shared memory, a typed array's own `fill` and `set` go a word or even a byte at a time. A Buffer that is filled
// with the bytes of another is written by memcpy, which is 4 to 30 times as fast.

const zeros = Buffer.alloc(4096);

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

export function clear(values: ArrayBufferView): void {
  bytesOf(values).fill(zeros);
}

/** As `to.set(from, at)`, for arrays of one type that do not overlap. */
export function copyInto<Values extends Float32Array | Float64Array | Uint32Array | Int32Array | Uint8Array>(
  to: Values,
  from: Values,
  at = 0,
): void {
  const start = at * to.BYTES_PER_ELEMENT;
  if (from.length > 0) bytesOf(to).fill(bytesOf(from), start, start + from.byteLength);
}
