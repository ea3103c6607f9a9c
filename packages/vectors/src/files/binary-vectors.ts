import { formatCount, InputError } from '@medvec/core';
import { readBytes } from '@medvec/tables';
import { unescapeKey } from './key-escapes.js';
import {
  notANumber,
  parseHeader,
  tooFewRows,
  tooManyRows,
  type Header,
  type VectorBatch,
} from './vector-batch.js';

const [space, newline] = Buffer.from(' \n');
const longestKey = 1 << 16;

/** Whether a file that starts like this has a word2vec header, and then something other than text. */
export function isBinary(start: string): boolean {
  const [, firstRow] = /^\d+ \d+ *\r?\n\s*([^\n]*)/.exec(start) ?? [];
  if (!firstRow) return false;
  const hasControl = [...start].some((character) => character < ' ' && !'\t\r\n'.includes(character));
  return hasControl || !/(^|[ \t])[!-~]+[ \t\r]*$/.test(firstRow);
}

/** Reads word2vec's binary format: a header line, then for each row a key, a space and little-endian floats. */
export async function* readBinaryVectors(path: string, signal?: AbortSignal): AsyncGenerator<VectorBatch> {
  let header: Header | undefined;
  let rows = 0;
  let unread: Buffer = Buffer.alloc(0);
  const fault = (message: string) => new InputError(`${path}, vector ${formatCount(rows + 1)}: ${message}`);

  for await (const chunk of readBytes(path, signal)) {
    const bytes = Buffer.concat([unread, chunk]);
    let at: number = header ? 0 : bytes.indexOf(newline) + 1;
    header ??= parseHeader(bytes.toString('latin1', 0, at), `${path}:1`)!;
    const { dimensions } = header;
    const floats = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const values = new Float32Array(bytes.length >> 2);
    const keys: string[] = [];
    for (;;) {
      // The original tool ends each row with a newline, and gensim does not.
      while (bytes[at] === newline) at++;
      if (at < bytes.length && rows === header.rows) throw fault(tooManyRows(header));
      const keyEnd = bytes.indexOf(space, at);
      if ((keyEnd < 0 ? bytes.length : keyEnd) - at > longestKey) throw fault('Its key does not end.');
      if (keyEnd < 0 || keyEnd + 1 + 4 * dimensions > bytes.length) break;
      for (let column = 0; column < dimensions; column++) {
        const value = floats.getFloat32(keyEnd + 1 + 4 * column, true);
        if (!Number.isFinite(value)) throw fault(notANumber(String(value)));
        values[keys.length * dimensions + column] = value;
      }
      keys.push(unescapeKey(bytes.toString('utf8', at, keyEnd)));
      at = keyEnd + 1 + 4 * dimensions;
      rows++;
    }
    unread = bytes.subarray(at);
    yield { keys, values: values.subarray(0, keys.length * dimensions), dimensions };
  }
  if (header && rows < header.rows) throw fault(tooFewRows(header, rows));
}
