import { compareText, CorpusWriter, indexKeys, type Corpus } from '@medvec/core';

interface Settings {
  minDocuments: number;
  /** Where the new corpus is kept. */
  prefix: string;
  signal: AbortSignal;
}

/** Turns terms as written into their keys, and leaves out those that have none or are in too few documents. */
export async function recodeCorpus(
  written: Corpus,
  keyOf: (term: string) => string | undefined,
  { minDocuments, prefix, signal }: Settings,
): Promise<Corpus> {
  const termKeys = written.vocabulary.keys.map(keyOf);
  const keys = [...new Set(termKeys)].filter((key) => key !== undefined);
  const concepts = positionsIn(keys, termKeys);

  // Counted after recoding, so that a document with two spellings of one code counts once.
  const mentions = new Float64Array(keys.length);
  const documents = new Float64Array(keys.length);
  const lastDocument = new Float64Array(keys.length);
  let document = 0;
  await forEachDocument(written, signal, (terms) => {
    document++;
    for (const term of terms) {
      const concept = concepts[term];
      if (concept < 0) continue;
      mentions[concept]++;
      if (lastDocument[concept] !== document) documents[concept]++;
      lastDocument[concept] = document;
    }
  });

  const kept = [...keys.keys()]
    .filter((concept) => documents[concept] >= minDocuments)
    .sort((a, b) => mentions[b] - mentions[a] || compareText(keys[a], keys[b]));
  const vocabulary = {
    keys: kept.map((concept) => keys[concept]),
    counts: Float64Array.from(kept, (concept) => mentions[concept]),
  };
  const ids = positionsIn(vocabulary.keys, termKeys);
  const writer = new CorpusWriter(prefix);
  await forEachDocument(written, signal, (terms) => {
    const sequence: number[] = [];
    for (const term of terms) if (ids[term] >= 0) sequence.push(ids[term]);
    if (sequence.length > 0) writer.add(sequence, true);
  });
  return writer.finish(vocabulary, { ordered: true });
}

/** −1 for a key that is not there. */
function positionsIn(keys: string[], wanted: (string | undefined)[]): Int32Array {
  const positions = indexKeys(keys);
  return Int32Array.from(wanted, (key) => (key === undefined ? -1 : (positions.get(key) ?? -1)));
}

async function forEachDocument(corpus: Corpus, signal: AbortSignal, visit: (terms: Uint32Array) => void) {
  for (let block = 0; block < corpus.blocks; block++) {
    signal.throwIfAborted();
    const { offsets, concepts } = await corpus.readBlock(block);
    for (let i = 1; i < offsets.length; i++) visit(concepts.subarray(offsets[i - 1], offsets[i]));
  }
}
