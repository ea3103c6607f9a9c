import { countOf, formatCount, InputError } from '@medvec/core';

/** Some rows of a file of vectors. */
export interface VectorBatch {
  keys: string[];
  /** Row after row. */
  values: Float32Array;
  dimensions: number;
}

/** What the first line of a word2vec file promises. */
export interface Header {
  rows: number;
  dimensions: number;
}

const mostDimensions = 16_384;
const mostValues = 2 ** 31;

/** Undefined where the line is no header. */
export function parseHeader(line: string, where: string): Header | undefined {
  const match = /^(\d+)\s+(\d+)$/.exec(line.trim());
  if (!match) return undefined;
  const [rows, dimensions] = [Number(match[1]), Number(match[2])];
  checkSize(rows, dimensions, where);
  return { rows, dimensions };
}

export function checkSize(rows: number, dimensions: number, where: string): void {
  if (dimensions < 1 || dimensions > mostDimensions) {
    throw new InputError(
      `${where}: A vector must have from 1 to ${formatCount(mostDimensions)} dimensions, ` +
        `not ${formatCount(dimensions)}.`,
    );
  }
  if (rows * dimensions > mostValues) {
    throw new InputError(
      `${where}: ${countOf(rows, 'vector')} of ${countOf(dimensions, 'dimension')} are more than the limit ` +
        `of ${formatCount(mostValues)} numbers.`,
    );
  }
}

export function tooFewRows({ rows }: Header, found: number): string {
  return `The header promises ${countOf(rows, 'vector')}, but the file has ${formatCount(found)}. Was it cut short?`;
}

export function tooManyRows({ rows }: Header): string {
  return `The header promises ${countOf(rows, 'vector')}, but there are more. Correct the header.`;
}

export function notANumber(text: string): string {
  return `"${text.slice(0, 40)}" is not a finite number.`;
}

/** V8 keeps a whole chunk of the file alive for as long as a slice of it, so a key must be a copy. */
export function detached(key: string): string {
  return Buffer.from(key).toString();
}
