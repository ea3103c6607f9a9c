import { stripVTControlCharacters } from 'node:util';
import { CorpusWriter, InputError, type Corpus, type Progress } from '@medvec/sdk';
import { formatCount } from '@medvec/sdk/unstable';
import type { Document } from './documents.js';

/** Far above the vocabulary of all of PubMed, and below what a JavaScript map can hold. */
const mostTerms = 10_000_000;

/** The terms of each text, or undefined for one that is blank. */
export type Split = (texts: string[]) => (string[] | undefined)[] | Promise<(string[] | undefined)[]>;

/** What is known of the documents of a corpus, but for their terms. */
export interface Ledger {
  /** For each document. */
  tables: number[];
  days: (number | null)[];
  learnt: boolean[];
  /** For each patient, where documents have them. */
  patients: { patient: string; heldOut: boolean }[];
}

/** All the documents, held out or not, with every term as it is written. One with no patient is a patient of its own. */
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
  const ledger: Ledger = { tables: [], days: [], learnt: [], patients: [] };
  for await (const batch of batches) {
    const terms = await split(batch.map(({ text }) => stripVTControlCharacters(text)));
    batch.forEach(({ table, patient, day = null, heldOut = false, learnt = true }, index) => {
      if (!terms[index]) return;
      const isNew = patient === undefined || patient !== ledger.patients.at(-1)?.patient;
      if (isNew && patient !== undefined) ledger.patients.push({ patient, heldOut });
      writer.add(terms[index].map(idOf), isNew);
      ledger.tables.push(table);
      ledger.days.push(day);
      ledger.learnt.push(learnt);
    });
    progress('Reading documents', ledger.tables.length);
  }
  const vocabulary = { keys: [...ids.keys()], counts: Float64Array.from(counts) };
  return { written: writer.finish(vocabulary, { ordered: true }), ledger };
}

/** The documents of each block of a corpus, with the places of each and of its patient among all. */
export async function* documentsOf(corpus: Corpus, signal: AbortSignal) {
  for (let block = 0, document = 0; block < corpus.blocks; block++) {
    signal.throwIfAborted();
    const { offsets, concepts, patients } = await corpus.readBlock(block);
    yield Array.from(patients, (patient, at) => ({
      terms: concepts.subarray(offsets[at], offsets[at + 1]),
      patient,
      document: document++,
    }));
  }
}
