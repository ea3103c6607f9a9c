import { mostThreads, pageBytes, scratchOf, sharedMemory } from './binary.js';
import { asMatrix, type Matrix } from './matrix.js';
import { clear, copyInto } from './shared-arrays.js';

/** The module's constants and every thread's scratch memory. Pages that nobody touches cost nothing. */
const reservedBytes = scratchOf(mostThreads);
const cacheLine = 64;
/** Room to align 16,000 arrays, so that a stage need only add up their sizes. */
const alignmentBytes = 1 << 20;
/** Kernels read whole vectors, which may reach a little past an array's end. */
const overhangBytes = pageBytes;

/** The most that one workspace can hold: what WebAssembly addresses, less the kernels' own needs. */
export const mostWorkspaceBytes = 2 ** 32 - reservedBytes - alignmentBytes - overhangBytes;

interface ArrayType<Values> {
  new (buffer: SharedArrayBuffer, byteOffset: number, length: number): Values;
  BYTES_PER_ELEMENT: number;
}

/** One shared memory of a fixed size, handed out as arrays of zeros. */
export class Arena {
  protected readonly memory: WebAssembly.Memory;
  private readonly buffer: SharedArrayBuffer;
  private next = reservedBytes;
  private everUsed = reservedBytes;

  constructor(bytes: number, advice = 'Use fewer dimensions or fewer concepts.') {
    if (bytes > mostWorkspaceBytes) {
      const needed = ((bytes + 2 ** 32 - mostWorkspaceBytes) / 2 ** 30).toFixed(2);
      const message = `This needs ${needed} GB of working memory, and the limit for one stage is 4 GB. ${advice}`;
      throw Object.assign(new Error(message), { name: 'InputError' });
    }
    this.memory = sharedMemory(
      Math.ceil((reservedBytes + bytes + alignmentBytes + overhangBytes) / pageBytes),
    );
    this.buffer = this.memory.buffer;
  }

  /** Zeros, or a copy of the values given. */
  float32(contents: number | ArrayLike<number>): Float32Array {
    return this.allocate<Float32Array>(Float32Array, contents);
  }

  float64(contents: number | ArrayLike<number>): Float64Array {
    return this.allocate<Float64Array>(Float64Array, contents);
  }

  uint32(contents: number | ArrayLike<number>): Uint32Array {
    return this.allocate<Uint32Array>(Uint32Array, contents);
  }

  int32(contents: number | ArrayLike<number>): Int32Array {
    return this.allocate<Int32Array>(Int32Array, contents);
  }

  uint8(contents: number | ArrayLike<number>): Uint8Array {
    return this.allocate<Uint8Array>(Uint8Array, contents);
  }

  /** Zeros, or a copy of `values`, which lie row after row. */
  matrix(rows: number, columns: number, values?: ArrayLike<number>): Matrix {
    if (values?.length === rows * columns) return asMatrix(this.float32(values), rows, columns);
    const matrix = asMatrix(this.float32(rows * columns), rows, columns);
    if (values) matrix.data.set(values);
    return matrix;
  }

  /** Gives a function that takes back everything allocated from now on. */
  mark(): () => void {
    const marked = this.next;
    return () => void (this.next = marked);
  }

  /** Where the kernels find an array. */
  addressOf(values: ArrayBufferView): number {
    if (values.buffer !== this.buffer) throw new Error('The array was not allocated in this workspace.');
    return values.byteOffset;
  }

  /** The most that has been handed out at once. */
  protected get usedBytes(): number {
    return this.everUsed - reservedBytes;
  }

  private allocate<Values extends Float32Array | Float64Array | Uint32Array | Int32Array | Uint8Array>(
    Type: ArrayType<Values>,
    contents: number | ArrayLike<number>,
  ): Values {
    const length = typeof contents === 'number' ? contents : contents.length;
    const end = this.next + Math.ceil((length * Type.BYTES_PER_ELEMENT) / cacheLine) * cacheLine;
    const missing = end + overhangBytes - this.buffer.byteLength;
    if (missing > 0) throw new RangeError(`The workspace was opened at least ${missing} bytes too small.`);
    const values = new Type(this.buffer, this.next, length);
    if (contents instanceof Type) copyInto(values, contents);
    else if (typeof contents !== 'number') values.set(contents);
    else if (this.next < this.everUsed) clear(values);
    this.next = end;
    this.everUsed = Math.max(this.everUsed, end);
    return values;
  }
}
