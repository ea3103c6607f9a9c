import { setImmediate } from 'node:timers/promises';
import { remember, rowAt, setLength } from '@medvec/sdk/unstable';
import { placeOf, type CodeBook } from './code-book.js';
import { constants } from './constants.js';
import { nameFeatures } from './name-features.js';
import { sharedColumns, valuesOf, withLength, type SparseRows, type Weights } from '../sparse-rows.js';

const rowsBetweenPauses = 4096;

/**
 * A row for each concept, such that the product of two rows is the concepts' kinship, from 0 to 1. A row falls
 * short of unit length by the features that no other concept has.
 */
export async function featuresOf(book: CodeBook, signal: AbortSignal): Promise<SparseRows> {
  const { keys, lineages, meanings } = book;
  const kinds: [weight: number, of: (row: number) => Weights][] = [
    [1, (row) => new Map(lineages[row].map(({ node, information }) => [node, Math.sqrt(information)]))],
    [constants.orderWeight, (row) => windowsOver(keys[row])],
    [constants.nameWeight, nameFeatures(book)],
  ];
  if (meanings)
    kinds.push([
      constants.meaningWeight,
      (row) => new Map(Array.from(rowAt(meanings, row), (value, column) => [String(column), value])),
    ]);

  const ids = kinds.map(() => new Map<string, number>());
  const rowStarts = new Uint32Array(keys.length + 1);
  const [columns, values]: number[][] = [[], []];
  let width = 0;
  for (let row = 0; row < keys.length; row++) {
    for (const [kind, [weight, of]] of kinds.entries()) {
      for (const [name, value] of withLength(of(row), Math.sqrt(weight))) {
        if (value === 0) continue;
        columns.push(remember(ids[kind], name, () => width++));
        values.push(value);
      }
    }
    rowStarts[row + 1] = columns.length;
    if (row % rowsBetweenPauses === 0) await setImmediate(undefined, { signal });
  }
  const all = { rowStarts, columns: Uint32Array.from(columns), values: Float32Array.from(values), width };
  for (let row = 0; row < keys.length; row++) setLength(valuesOf(all, row), 1);
  return sharedColumns(all);
}

/** The nearer two categories stand in the book, the more of these they share. */
function windowsOver(key: string): Weights {
  const place = placeOf(key);
  const length = place ? constants.orderWindow : 0;
  return new Map(Array.from({ length }, (_, step) => [`${place!.run} ${place!.number + step}`, 1]));
}
