import { open } from 'node:fs/promises';
import type { CellPlaces, RowCoder } from '@medvec/kernels';
import { isGzip, readBytes } from './bytes.js';
import { codeRows } from './code-query.js';
import type { Layout } from './layout.js';
import { RowSplitter, type Row } from './records.js';
import { decodeLine } from './text.js';

const lineFeed = 10;
/** Other line ends, and UTF-16, are for the reader of text. */
const unusual = /\0|\r[^\n]/;

export interface LineCoding {
  coder: RowCoder;
  places: CellPlaces;
  signal: AbortSignal;
}

/**
 * Codes a delimited file from its bytes. The kernel takes the plain rows, and `judge` picks the rows among the other
 * lines. It gives up, with false, at what a line alone cannot settle, such as a quoted cell that goes on.
 */
export async function codeLines(
  path: string,
  layout: Layout,
  { coder, places, signal }: LineCoding,
  judge: (rows: Row[]) => Row[],
): Promise<boolean> {
  const { delimiter, quotes, cells, columns, header, skip } = layout;
  if (!layout.regular || skip === 0 || delimiter > '~') return false;
  const named = header.findLastIndex((name) => name !== '');
  const syntax = {
    ...{
      delimiter: delimiter.charCodeAt(0),
      quote: quotes.charCodeAt(0) || 0,
      cells,
      columns: columns.length,
    },
    header: { cell: Math.max(0, named), name: header[named] ?? '' },
  };
  const splitter = new RowSplitter(layout, cells);
  let line = -skip;
  for await (let text of wholeLines(path, coder.texts, signal)) {
    if (text.length === 0) return false;
    for (let end; line < 0 && (end = text.indexOf(lineFeed) + 1) > 0; line++) {
      if (unusual.test(text.toString('latin1', 0, end))) return false;
      text = text.subarray(end);
    }
    const { lines, oddLines } = await coder.codeLines(text, syntax, places);
    const rows: Row[] = [];
    for (const odd of oddLines) {
      const written = odd.bytes.toString('latin1');
      const [row] = unusual.test(written) ? [] : splitter.split([decodeLine(written.replace(/\r?\n$/, ''))]);
      if (!row) return false;
      rows.push({ cells: row.cells, line: line + odd.line + 1 });
    }
    await codeRows(
      coder,
      judge(rows).map(({ cells }) => places.map((place) => cells[place ?? -1] ?? '')),
    );
    line += lines;
  }
  return true;
}

/** Fills the buffers in turn, one while the other is in use. It gives no text for a line that is longer than they are. */
async function* wholeLines(path: string, buffers: Buffer[], signal: AbortSignal): AsyncGenerator<Buffer> {
  const source = await openBytes(path, signal);
  const fill = async (buffer: Buffer, rest: Buffer) => {
    let length = rest.copy(buffer);
    for (let read; length < buffer.length - 1; length += read) {
      if ((read = await source.read(buffer.subarray(length, -1))) > 0) continue;
      if (length > 0 && buffer[length - 1] !== lineFeed) buffer[length++] = lineFeed;
      return { bytes: buffer.subarray(0, length), isLast: true };
    }
    return { bytes: buffer.subarray(0, length), isLast: false };
  };
  let next = fill(buffers[0], Buffer.alloc(0));
  try {
    for (let turn = 1; ; turn ^= 1) {
      const { bytes, isLast } = await next;
      signal.throwIfAborted();
      if (isLast && bytes.length > 0) yield bytes;
      if (isLast) return;
      const end = bytes.lastIndexOf(lineFeed) + 1;
      (next = fill(buffers[turn], bytes.subarray(end))).catch(() => {});
      yield bytes.subarray(0, end);
    }
  } finally {
    await next.catch(() => {});
    await source.close();
  }
}

/** A plain file goes straight to where it is wanted, in one call that needs no turn of this thread. */
async function openBytes(path: string, signal: AbortSignal) {
  if (!(await isGzip(path))) {
    const file = await open(path);
    return { read: async (into: Buffer) => (await file.read(into)).bytesRead, close: () => file.close() };
  }
  const chunks = readBytes(path, signal);
  let chunk: Buffer | undefined;
  return {
    async read(into: Buffer) {
      if (!chunk?.length) chunk = (await chunks.next()).value as Buffer | undefined;
      const copied = chunk?.copy(into) ?? 0;
      chunk = chunk?.subarray(copied);
      return copied;
    },
    close: async () => void (await chunks.return(undefined)),
  };
}
