import { isUtf8 } from 'node:buffer';
import { InputError } from '@medvec/core';
import iconv from 'iconv-lite';
import { readBytes } from './bytes.js';

export interface TextOptions {
  signal?: AbortSignal;
  /** In characters, of which an accented one may count as several: the longest line for `readLines`, or the longest file for `readText`. */
  limit?: number;
  /** A line keeps the CR of its line end. */
  keepReturns?: boolean;
  /** The bytes that are read at a time. */
  chunkBytes?: number;
}

export const longestLine = 2 ** 24;
const longestText = 2 ** 26;
/** V8 maps and unmaps pages for each string of twice this length. */
const usualPiece = 2 ** 16;
const marked: Record<string, 'utf-16le' | 'utf-16be'> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** A file's bytes as one character each, so that it can be cut into lines before they are decoded. */
async function* readPieces(
  path: string,
  signal?: AbortSignal,
  chunkBytes = usualPiece,
): AsyncGenerator<string> {
  let utf16: ReturnType<typeof iconv.getDecoder> | false | undefined;
  for await (const bytes of readBytes(path, signal, chunkBytes)) {
    const mark = bytes.toString('hex', 0, 2);
    utf16 ??= mark in marked && iconv.getDecoder(marked[mark]);
    const piece = (utf16 ? Buffer.from(utf16.write(bytes)) : bytes).toString('latin1');
    if (piece.includes('\0')) {
      throw new InputError(
        `${path} holds NUL bytes, so it is damaged, is not text, or is UTF-16 with no byte-order mark. Save it again as UTF-8.`,
      );
    }
    if (piece) yield piece;
  }
}

/** Line by line, because an accent may come a gigabyte into a file, and files of both kinds get joined. */
export function decodeLine(line: string): string {
  const isAscii = Buffer.byteLength(line) === line.length;
  if (isAscii) return line;
  const bytes = Buffer.from(line, 'latin1');
  return iconv.decode(bytes, isUtf8(bytes) ? 'utf8' : 'cp1252');
}

function tooLong(what: string, limit: number): string {
  return `${what} is longer than the limit of ${limit.toLocaleString('en-US')} characters.`;
}

/** The whole of a text file, gzip or not, in any usual encoding. */
export async function readText(path: string, { signal, limit = longestText }: TextOptions = {}) {
  let text = '';
  for await (const piece of readPieces(path, signal)) {
    text += piece;
    if (text.length > limit) throw new InputError(tooLong(path, limit));
  }
  return text.replace(/.+/g, decodeLine);
}

/** As `readLines`, many lines at a time, which is several times faster. */
export async function* readLineBatches(
  path: string,
  { signal, limit = longestLine, keepReturns, chunkBytes }: TextOptions = {},
): AsyncGenerator<string[]> {
  let unfinished = '';
  let afterReturn = false;
  let count = 0;
  for await (const piece of readPieces(path, signal, chunkBytes)) {
    const text: string = afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
    afterReturn = piece.endsWith('\r');
    const lines = text.includes('\r')
      ? text.split(keepReturns ? /\n|(?<=\r)(?!\n)/ : /\r\n?|\n/)
      : text.split('\n');
    // A split on nothing finds no line end at the very end.
    if (keepReturns && afterReturn) lines.push('');
    lines[0] = unfinished + lines[0];
    const long = lines.findIndex((line) => line.length > limit);
    if (long >= 0) throw new InputError(tooLong(`${path}:${count + long + 1}: This line`, limit));
    unfinished = lines.pop()!;
    count += lines.length;
    if (lines.length > 0) yield lines.map(decodeLine);
  }
  if (unfinished) yield [decodeLine(unfinished)];
}

/** Every line of a text file, blank ones too, without its LF, CRLF or CR. */
export async function* readLines(path: string, options: TextOptions = {}): AsyncGenerator<string> {
  for await (const lines of readLineBatches(path, options)) yield* lines;
}
