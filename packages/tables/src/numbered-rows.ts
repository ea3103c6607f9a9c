import { mostLineBytes, SimpleLines, type NumberedRows } from '@medvec/kernels';
import { readBytes } from './bytes.js';
import type { Layout } from './layout.js';
import type { Row } from './records.js';

export type { NumberedRows };

const lineFeed = 10;
const mostTexts = 1 << 21;

/** Numbers the cells of any rows but the first `skip`. */
export async function* numberRows(batches: AsyncIterable<Row[]>, skip: number): AsyncGenerator<NumberedRows> {
  let numbers = new Map<string, number>();
  let texts: string[] = [];
  for await (const batch of batches) {
    const rows = batch.slice(skip);
    skip -= batch.length - rows.length;
    if (rows.length === 0) continue;
    if (texts.length > mostTexts) [numbers, texts] = [new Map<string, number>(), []];
    const columns = rows[0].cells.map(() => new Uint32Array(rows.length));
    rows.forEach(({ cells }, row) => {
      for (let column = 0; column < cells.length; column++) {
        let number = numbers.get(cells[column]);
        if (number === undefined) numbers.set(cells[column], (number = texts.push(cells[column]) - 1));
        columns[column][row] = number;
      }
    });
    yield { columns, texts };
  }
}

/** Numbers a delimited file's first rows from its bytes, for as long as they are simple. Returns whether all were. */
export async function* numberSimpleRows(
  path: string,
  layout: Layout,
  indices: number[],
  signal: AbortSignal,
): AsyncGenerator<NumberedRows, boolean> {
  const isRepeated = new Set(indices).size < indices.length;
  if (!layout.regular || layout.cells !== layout.columns.length || isRepeated) return false;
  const lines = simpleLinesOf(layout, indices);
  // A row with one of these may be blank, or the header again.
  const doubtful = new Set(['', '```', ...layout.header]);
  let checked = { texts: [] as string[], count: 0 };
  let toSkip = layout.skip;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of withLastLineFeed(readBytes(path, signal))) {
    let bytes = Buffer.concat([rest, chunk]);
    if (bytes.length > mostLineBytes) return false;
    for (let end; toSkip > 0 && (end = bytes.indexOf(lineFeed)) >= 0; toSkip--) {
      if (/\0|\r./s.test(bytes.toString('latin1', 0, end))) return false;
      bytes = bytes.subarray(end + 1);
    }
    // Empty lines at the end are held back, so that those which end the file are never looked at.
    let end = bytes.lastIndexOf(lineFeed);
    while (end > 0 && (bytes[end - 1] === lineFeed || bytes[end - 1] === 13)) end--;
    end = end > 0 ? bytes.indexOf(lineFeed, end) + 1 : 0;
    rest = bytes.subarray(end);
    const batches = lines.number(bytes.subarray(0, end));
    for (let next = batches.next(); next.value !== true; next = batches.next()) {
      if (next.done) return false;
      const { texts } = next.value;
      if (texts.slice(texts === checked.texts ? checked.count : 0).some((text) => doubtful.has(text)))
        return false;
      checked = { texts, count: texts.length };
      yield next.value;
    }
  }
  return true;
}

export function simpleLinesOf({ delimiter, quotes, cells }: Layout, wanted?: number[]): SimpleLines {
  return new SimpleLines(
    { delimiter: delimiter.charCodeAt(0), quote: quotes.charCodeAt(0) || 0, cells },
    wanted,
  );
}

async function* withLastLineFeed(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield* chunks;
  yield Buffer.of(lineFeed);
}
