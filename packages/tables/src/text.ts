import { isAscii } from 'node:buffer';
import { codeOf, InputError } from '@medvec/core';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { readBytes } from './bytes.js';

export interface TextOptions {
  signal?: AbortSignal;
  /** In characters: the longest line for `readLines`, or the longest file for `readText`. */
  limit?: number;
}

export const longestLine = 2 ** 24;
const longestText = 2 ** 26;
const sampleBytes = 512;

/** chardet guesses badly among the 8-bit encodings, as 5 ľg for 5 µg, so it is asked only about Unicode. */
function decoderFor(bytes: Buffer): (more?: Buffer) => string {
  const matches = analyse(Buffer.concat([bytes, Buffer.from('\n')]).subarray(0, sampleBytes));
  const unicode = matches.find(({ name }) => /^UTF-(8|16)/.test(name));
  if (!unicode) return (more) => (more ? iconv.decode(more, 'cp1252') : '');
  const decoder = new TextDecoder(unicode.name, { fatal: true });
  return (more) => decoder.decode(more, { stream: more !== undefined });
}

/** The encodings all agree on ASCII, so chardet is shown the bytes from where that ends. */
async function* decode(path: string, signal?: AbortSignal): AsyncGenerator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let held = Buffer.alloc(0);
  try {
    for await (const chunk of readBytes(path, signal)) {
      if (decoder) yield decoder(chunk);
      else if (held.length === 0 && isAscii(chunk)) yield chunk.toString('latin1');
      else {
        const ascii = held.length === 0 ? chunk.findIndex((byte) => byte > 0x7f) : 0;
        yield chunk.toString('latin1', 0, ascii);
        held = Buffer.concat([held, chunk.subarray(ascii)]);
        if (held.length >= sampleBytes) yield (decoder = decoderFor(held))(held);
      }
    }
    if (!decoder && held.length > 0) yield (decoder = decoderFor(held))(held);
    yield decoder?.() ?? '';
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new InputError(
      `${path} changes its encoding part of the way through, or is damaged. Save it again as UTF-8.`,
    );
  }
}

async function* readPieces(path: string, signal?: AbortSignal): AsyncGenerator<string> {
  for await (const piece of decode(path, signal)) {
    if (piece.includes('\0')) {
      throw new InputError(
        `${path} holds NUL bytes, so it is damaged, is not text, or is UTF-16 with no byte-order mark. Save it again as UTF-8.`,
      );
    }
    if (piece) yield piece;
  }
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
  return text;
}

/** As `readLines`, many lines at a time, which is several times faster. */
export async function* readLineBatches(
  path: string,
  { signal, limit = longestLine }: TextOptions = {},
): AsyncGenerator<string[]> {
  let unfinished = '';
  let afterReturn = false;
  let count = 0;
  for await (const piece of readPieces(path, signal)) {
    const text: string = afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
    afterReturn = piece.endsWith('\r');
    const lines = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
    lines[0] = unfinished + lines[0];
    const long = lines.findIndex((line) => line.length > limit);
    if (long >= 0) throw new InputError(tooLong(`${path}:${count + long + 1}: This line`, limit));
    unfinished = lines.pop()!;
    count += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished) yield [unfinished];
}

/** Every line of a text file, blank ones too, without its LF, CRLF or CR. */
export async function* readLines(path: string, options: TextOptions = {}): AsyncGenerator<string> {
  for await (const lines of readLineBatches(path, options)) yield* lines;
}
