import { Arena } from './arena.js';
import { instantiate } from './binary.js';

/** The most bytes that a value and its separator take. */
export const decimalBytes = 18;
const atOnce = 4096;

class DecimalWriter extends Arena {
  private readonly kernels = instantiate(this.memory);
  private readonly bytes = Buffer.from(this.memory.buffer);
  private readonly values = this.float32(atOnce);
  private readonly text = this.uint8(atOnce * decimalBytes + 32).byteOffset;
  private readonly state = this.uint32(16);

  write(values: Float32Array, separator: number, to: Buffer, offset: number): number {
    const { bytes, text, state } = this;
    this.values.set(values);
    const start = this.values.byteOffset;
    for (let at = 0; at < values.length; at++) {
      const end = this.kernels.writeDecimals(
        start + 4 * at,
        start + values.byteLength,
        text,
        separator,
        state.byteOffset,
      );
      offset += bytes.copy(to, offset, text, end);
      if ((at = (state[0] - start) / 4) === values.length) break;
      offset += to.write(values[at].toExponential(8), offset, 'latin1');
      to[offset++] = separator;
    }
    return offset;
  }
}

let writer: DecimalWriter | undefined;

/**
 * Writes each value in digits enough to read it back exactly, and the separator after it. NaN is left empty. Gives
 * the offset after the last separator.
 */
export function writeDecimals(values: Float32Array, separator: number, to: Buffer, offset: number): number {
  writer ??= new DecimalWriter(atOnce * (4 + decimalBytes));
  for (let first = 0; first < values.length; first += atOnce)
    offset = writer.write(values.subarray(first, first + atOnce), separator, to, offset);
  return offset;
}
