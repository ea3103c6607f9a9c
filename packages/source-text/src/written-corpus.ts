import { stripVTControlCharacters } from 'node:util';
import { CorpusWriter, formatCount, InputError, type Progress } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import type { Document } from './documents.js';

/** Far above the vocabulary of all of PubMed, and below what a JavaScript map can hold. */
const mostTerms = 10_000_000;

/** The terms of each text, or undefined for one that is blank. */
export type Split = (texts: string[]) => (string[] | undefined)[] | Promise<(string[] | undefined)[]>;

/**
 * The documents with every term as it is written. A document that has no patient column is a patient of its own.
 * `patterns` has an item for each document, and `unowned` for each row whose patient is missing.
 */
export async function writeCorpus(
  batches: AsyncIterable<Document[]>,
  split: Split,
  prefix: string,
  progress: Progress,
) {
  const writer = new CorpusWriter(prefix);
  const ids = new Map<string, number>();
  const counts: number[] = [];
  const idOf = (term: string) => {
    let id = ids.get(term);
    if (id === undefined) {
      id = counts.push(0) - 1;
      if (id === mostTerms) {
        throw new InputError(`The text has more than the limit of ${formatCount(mostTerms)} distinct terms.`);
      }
      // A slice of a string would keep the whole piece of the file that it was cut from.
      ids.set(Buffer.from(term).toString(), id);
    }
    counts[id]++;
    return id;
  };
  const patterns: number[] = [];
  const unowned: number[] = [];
  let previous: string | undefined;
  for await (const batch of batches) {
    const owned = batch.filter(({ patient, pattern }) => {
      const isUnowned = patient !== undefined && isMissing(patient);
      if (isUnowned) unowned.push(pattern);
      return !isUnowned;
    });
    const terms = await split(owned.map(({ text }) => stripVTControlCharacters(text)));
    owned.forEach(({ patient, pattern }, index) => {
      if (!terms[index]) return;
      writer.add(terms[index].map(idOf), patient === undefined || patient !== previous);
      previous = patient;
      patterns.push(pattern);
    });
    progress('Reading documents', patterns.length);
  }
  const vocabulary = { keys: [...ids.keys()], counts: Float64Array.from(counts) };
  return { written: writer.finish(vocabulary, { ordered: true }), patterns, unowned };
}
