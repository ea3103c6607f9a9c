import { countOf, formatCount, InputError } from '@medvec/core';
import { readLineBatches } from '@medvec/tables';
import { parseDecimal, parseDecimals } from './decimal.js';
import { unescapeKey } from './key-escapes.js';
import {
  checkSize,
  detached,
  notANumber,
  parseHeader,
  tooFewRows,
  tooManyRows,
  type Header,
  type VectorBatch,
} from './vector-batch.js';

/** Reads word2vec's text format, or GloVe's, which is the same without the header. */
export async function* readTextVectors(path: string, signal?: AbortSignal): AsyncGenerator<VectorBatch> {
  let header: Header | undefined;
  let row: Float32Array | undefined;
  let rows = 0;
  let line = 0;
  const fault = (message: string) => new InputError(`${path}:${line}: ${message}`);

  for await (const lines of readLineBatches(path, { signal })) {
    const keys: string[] = [];
    let values: Float32Array | undefined;
    for (const untrimmed of lines) {
      line++;
      const text = untrimmed.trimEnd();
      if (text === '') continue;
      if (!row) {
        header = parseHeader(text, `${path}:${line}`);
        row = new Float32Array(header?.dimensions ?? dimensionsIn(text, `${path}:${line}`));
        if (header) continue;
      }
      if (rows++ === header?.rows) throw fault(tooManyRows(header));
      const key = readPlainRow(text, row) ?? readOddRow(text, row, fault);
      // A number takes two characters at least, so a wrong header cannot make this large.
      values ??= new Float32Array(Math.min(lines.length * row.length, lines.reduce(addLength, 0)));
      values.set(row, keys.length * row.length);
      keys.push(detached(unescapeKey(key)));
    }
    if (row && values)
      yield { keys, values: values.subarray(0, keys.length * row.length), dimensions: row.length };
  }
  if (header && rows < header.rows) throw fault(tooFewRows(header, rows));
}

function addLength(sum: number, text: string): number {
  return sum + text.length;
}

function wordsOf(text: string): string[] {
  return text.split(/[ \t]+/).filter(Boolean);
}

function isNumber(word: string): boolean {
  return !Number.isNaN(parseDecimal(word)) || /^[-+]?(nan|inf|infinity)$/i.test(word);
}

/** Without a header, the numbers at the end of the first row tell. */
function dimensionsIn(text: string, where: string): number {
  const words = wordsOf(text);
  const dimensions = words.length - 1 - words.findLastIndex((word, index) => index === 0 || !isNumber(word));
  if (dimensions === 0) {
    throw new InputError(
      `${where}: Expected a header such as "4324 300", or a key and its numbers. ` +
        'Vectors are read from word2vec, GloVe, CSV and Parquet files.',
    );
  }
  checkSize(1, dimensions, where);
  return dimensions;
}

/** Fills `row` and gives the key, if the text is one word and the right numbers, with single spaces between. */
function readPlainRow(text: string, row: Float32Array): string | undefined {
  const keyEnd = text.indexOf(' ');
  if (keyEnd < 1 || !parseDecimals(text.slice(keyEnd + 1), row)) return undefined;
  const key = text.slice(0, keyEnd);
  return key.includes('\t') ? undefined : key;
}

/** Allows tabs, padding and a key of several words, and otherwise says what is wrong. */
function readOddRow(text: string, row: Float32Array, fault: (message: string) => InputError): string {
  const words = wordsOf(text);
  const expected = `Expected a key and ${countOf(row.length, 'number')}`;
  if (words.length <= row.length) throw fault(`${expected}, but found ${formatCount(words.length - 1)}.`);
  words.splice(-row.length).forEach((word, column) => {
    row[column] = parseDecimal(word);
    if (!Number.isFinite(row[column])) throw fault(`${expected}, but ${notANumber(word)}`);
  });
  const key = words.join(' ');
  if (words.length > 1 && isNumber(words.at(-1)!) && !text.startsWith(`${key}\t`)) {
    throw fault(`${expected}, but found more. If the key ends in a number, write its spaces as %20.`);
  }
  return key;
}
