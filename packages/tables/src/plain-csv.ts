import type { SimpleLines } from '@medvec/kernels';
import { readBytes } from './bytes.js';
import type { Layout } from './layout.js';
import { simpleLinesOf } from './numbered-rows.js';

/** DuckDB sizes its buffers by the longest line that it is told to expect, and may drop a longer one. */
export const usualLineBytes = 2_000_000;

const [nul, lineFeed, carriageReturn, space] = [0, 10, 13, 32];

/**
 * Whether each line is empty or one whole row, with quotes only around whole cells. Only then are DuckDB's rows
 * sure to be ours: it lets stray quotes join lines, forgives an extra empty cell, and skips gzip's checksum.
 */
export async function isPlainCsv(path: string, layout: Layout, signal?: AbortSignal): Promise<boolean> {
  const check = new LineCheck(layout);
  let simple: SimpleLines | undefined;
  let chunks = 0;
  for await (let bytes of readBytes(path, signal)) {
    const [first, end] = [bytes.indexOf(lineFeed) + 1, bytes.lastIndexOf(lineFeed) + 1];
    // The kernel vouches for the usual lines, and leaves all from the first other one to be judged here.
    if (chunks++ > 0 && first < end && layout.cells === layout.columns.length) {
      if (!check.accepts(bytes.subarray(0, first))) return false;
      const skipped = (simple ??= simpleLinesOf(layout)).skip(bytes.subarray(first, end));
      check.passOver(skipped.lines);
      bytes = bytes.subarray(first + skipped.bytes);
    }
    if (bytes.length > 0 && !check.accepts(bytes)) return false;
  }
  return check.accepts(Buffer.of(lineFeed));
}

class LineCheck {
  private readonly delimiter: number;
  private readonly quote: number;
  /** 1 for each byte that is more than a part of a cell. */
  private readonly marks = new Uint8Array(256);
  private previous: Buffer = Buffer.alloc(0);
  /** Positions count from the start of the next chunk. */
  private state = { line: 1, lineStart: 0, cells: 1, filled: 0, quoted: false, closedAt: -2, last: lineFeed };

  constructor(private readonly layout: Layout) {
    this.delimiter = layout.delimiter.charCodeAt(0);
    this.quote = layout.quotes ? layout.quotes.charCodeAt(0) : -1;
    for (const byte of [nul, lineFeed, carriageReturn, this.delimiter, this.quote]) this.marks[byte] = 1;
  }

  accepts(bytes: Buffer): boolean {
    const { delimiter, quote, marks, layout } = this;
    const { length } = bytes;
    const { last } = this.state;
    let { line, lineStart, cells, filled, quoted, closedAt } = this.state;
    if (last === carriageReturn && bytes[0] !== lineFeed) return false;
    if (closedAt === -1 && !marks[bytes[0]]) return false;
    for (let at = 0; at < length; at++) {
      const byte = bytes[at];
      if (marks[byte] === 0) {
        if (byte > space) filled = 1;
      } else if (byte === delimiter) {
        if (!quoted) cells++;
      } else {
        const before = at > 0 ? bytes[at - 1] : last;
        if (byte === lineFeed) {
          const size = at - lineStart - Number(before === carriageReturn);
          if (quoted || size >= usualLineBytes - 2) return false;
          if (size > 0 && line > layout.skip && !(filled && cells === layout.cells)) return false;
          // Where rows end in a delimiter, the cell after it must be empty.
          if (size > 0 && line > layout.skip && cells > layout.columns.length) {
            const end = lineStart + size;
            for (let spare = cells - layout.columns.length; spare > 0; spare--) {
              if (this.byteAt(bytes, end - spare) !== delimiter) return false;
            }
          }
          line++;
          lineStart = at + 1;
          cells = 1;
          filled = 0;
        } else if (byte === carriageReturn) {
          if (at + 1 < length && bytes[at + 1] !== lineFeed) return false;
        } else if (byte !== quote) return false;
        else if (quoted) {
          if (at + 1 < length && !marks[bytes[at + 1]]) return false;
          quoted = false;
          closedAt = at;
        } else if (before === delimiter || at === lineStart || closedAt === at - 1) quoted = true;
        else if (before === space) return false;
      }
    }
    lineStart -= length;
    closedAt = Math.max(-2, closedAt - length);
    this.state = { line, lineStart, cells, filled, quoted, closedAt, last: bytes[length - 1] };
    this.previous = bytes;
    return -lineStart < usualLineBytes;
  }

  /** At the start of a line, goes past whole lines that are known to be sound. */
  passOver(lines: number): void {
    this.state.line += lines;
  }

  private byteAt(bytes: Buffer, at: number): number | undefined {
    return at < 0 ? this.previous.at(at) : bytes[at];
  }
}
