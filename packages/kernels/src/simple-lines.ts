import { instantiate, pageBytes, sharedMemory, type Exports } from './binary.js';

export interface LineSyntax {
  /** Bytes. `quote` is 0 where there is none. */
  delimiter: number;
  quote: number;
  cells: number;
}

/** Some rows, with a number for each wanted cell. The arrays last until the next are asked for. */
export interface NumberedRows {
  columns: Uint32Array[];
  /** The text of each number. The list grows from batch to batch, until a new one takes its place. */
  texts: string[];
}

/** The most text that may be given at once. */
export const mostLineBytes = 1 << 20;
const cellsPerBatch = 1 << 15;
const slots = { fewest: 1 << 17, most: 1 << 22 };
const entryBytes = 1 << 25;
/** The places in assembly/lines.ts's `Lines` that change. */
const [count, slotMask, entries, entriesEnd] = [3, 6, 7, 8];

/** The lines of a delimited file that need no judgement, read 16 bytes at a time. See assembly/lines.ts. */
export class SimpleLines {
  private readonly exports: Exports;
  private readonly bytes: Buffer;
  private readonly state: Uint32Array;
  private readonly columns: Uint32Array[];
  private readonly at: Record<'text' | 'slots' | 'entries', number>;
  private texts: string[] = [];
  private nextEntry = 0;

  /** @param wanted The distinct cells that `number` gives. */
  constructor({ delimiter, quote, cells }: LineSyntax, wanted: readonly number[] = []) {
    let next = pageBytes + 64;
    const take = (bytes: number) => (next += 8 * Math.ceil(bytes / 8)) - 8 * Math.ceil(bytes / 8);
    const rows = Math.ceil(cellsPerBatch / Math.max(1, wanted.length));
    const outputs = take(4 * cells);
    const columns = wanted.map(() => take(4 * rows));
    this.at = { text: take(mostLineBytes + 64), slots: take(4 * slots.most), entries: take(entryBytes) };
    const memory = sharedMemory(Math.ceil(next / pageBytes));
    this.exports = instantiate(memory);
    this.bytes = Buffer.from(memory.buffer);
    this.columns = columns.map((address) => new Uint32Array(memory.buffer, address, rows));
    wanted.forEach((cell, index) => this.bytes.writeUInt32LE(columns[index], outputs + 4 * cell));
    this.state = new Uint32Array(memory.buffer, pageBytes, 9);
    this.state.set([
      delimiter,
      quote,
      cells,
      0,
      outputs,
      this.at.slots,
      slots.fewest - 1,
      0,
      this.at.entries,
    ]);
    this.nextEntry = this.at.entries;
  }

  /** How much of a text of whole lines is rows with the right number of cells and no quote, up to the first that is not. */
  skip(text: Uint8Array): { bytes: number; lines: number } {
    const start = this.at.text;
    this.bytes.set(text, start);
    const bytes = this.exports.skipWholeLines(pageBytes, start, start + text.length) - start;
    return { bytes, lines: this.state[count] };
  }

  /** Numbers the cells in a text of whole lines. Returns whether every line was simple. */
  *number(text: Uint8Array): Generator<NumberedRows, boolean> {
    this.bytes.set(text, this.at.text);
    for (let at = this.at.text, end = at + text.length; at < end;) {
      this.makeRoom();
      at = this.exports.numberCells(pageBytes, at, end, this.columns[0].length);
      const rows = this.state[count];
      if (rows === 0) return false;
      while (this.texts.length < this.state[entries]) {
        const [start, length] = [this.nextEntry + 8, this.bytes.readUInt32LE(this.nextEntry)];
        this.texts.push(this.bytes.toString('latin1', start, start + length).trim());
        this.nextEntry = start + 8 * Math.ceil(length / 8);
      }
      yield { columns: this.columns.map((column) => column.subarray(0, rows)), texts: this.texts };
    }
    return true;
  }

  /** A dictionary that the next batch might overfill is started afresh, with more slots. */
  private makeRoom(): void {
    const { state, at } = this;
    const size = state[slotMask] + 1;
    const bytesLeft = at.entries + entryBytes - state[entriesEnd];
    if (state[entries] < size / 2 && bytesLeft > mostLineBytes + 32 * cellsPerBatch) return;
    this.bytes.fill(0, at.slots, at.slots + 4 * size);
    state.set([Math.min(4 * size, slots.most) - 1, 0, at.entries], slotMask);
    this.nextEntry = at.entries;
    this.texts = [];
  }
}
