import { compareText, CorpusWriter, Gate, indexKeys, remember, systemOf } from '@medvec/sdk';
import type { Corpus, DataReport } from '@medvec/sdk';

interface Settings {
  gate: Gate;
  /** Where the new corpus is kept. */
  prefix: string;
  signal: AbortSignal;
}

interface Recoded {
  corpus: Corpus;
  /** The documents that have a concept of a system. */
  documentsOf: (system: string) => number;
  rare: NonNullable<DataReport['rare']>;
  /** The places of the documents that were left with no term. */
  emptied: number[];
}

/** What stands for the system of plain words in a report. */
export const plainSystem = 'words';

/** Turns terms as written into their keys, and leaves out those that have none or are in too few documents. */
export async function recodeCorpus(
  written: Corpus,
  keyOf: (term: string) => string | undefined,
  { gate, prefix, signal }: Settings,
): Promise<Recoded> {
  const termKeys = written.vocabulary.keys.map(keyOf);
  const keys = [...new Set(termKeys)].filter((key) => key !== undefined);
  const concepts = positionsIn(keys, termKeys);
  const keySystems = keys.map((key) => systemOf(key) || plainSystem);
  const names = [...new Set(keySystems)];
  const systems = positionsIn(names, keySystems);

  // Counted after recoding, so that a document with two spellings of one code counts once.
  const mentions = new Float64Array(keys.length);
  const [ofConcept, ofSystem] = [new DocumentCounter(keys.length), new DocumentCounter(names.length)];
  await forEachDocument(written, signal, (terms, document) => {
    for (const term of terms) {
      const concept = concepts[term];
      if (concept < 0) continue;
      mentions[concept]++;
      ofConcept.add(concept, document);
      ofSystem.add(systems[concept], document);
    }
  });
  const systemDocuments = new Map(names.map((name, system) => [name, ofSystem.documents[system]]));
  const documentsOf = (system: string) => systemDocuments.get(system) ?? 0;
  const isKept = (concept: number) => gate.passes(ofConcept.documents[concept]);

  const removed = new Map<string, { concepts: number; mentions: number; all: number }>();
  keySystems.forEach((name, concept) => {
    const totals = remember(removed, gate.system(name, documentsOf(name)), () => ({
      concepts: 0,
      mentions: 0,
      all: 0,
    }));
    totals.all += mentions[concept];
    if (isKept(concept)) return;
    totals.concepts++;
    totals.mentions += mentions[concept];
  });
  const rare = [...removed].map(([system, { all, ...totals }]) => ({
    system,
    ...totals,
    shareOfMentions: totals.mentions / all,
  }));

  const kept = [...keys.keys()]
    .filter(isKept)
    .sort((a, b) => mentions[b] - mentions[a] || compareText(keys[a], keys[b]));
  const vocabulary = {
    keys: kept.map((concept) => keys[concept]),
    counts: Float64Array.from(kept, (concept) => mentions[concept]),
  };
  const ids = positionsIn(vocabulary.keys, termKeys);
  const writer = new CorpusWriter(prefix);
  const emptied: number[] = [];
  await forEachDocument(written, signal, (terms, document) => {
    const sequence: number[] = [];
    for (const term of terms) if (ids[term] >= 0) sequence.push(ids[term]);
    if (sequence.length > 0) writer.add(sequence, true);
    else emptied.push(document);
  });
  return { corpus: writer.finish(vocabulary, { ordered: true }), documentsOf, rare, emptied };
}

class DocumentCounter {
  readonly documents: Float64Array;
  private readonly last: Float64Array;

  constructor(size: number) {
    this.documents = new Float64Array(size);
    this.last = new Float64Array(size).fill(-1);
  }

  add(id: number, document: number): void {
    if (this.last[id] !== document) this.documents[id]++;
    this.last[id] = document;
  }
}

/** −1 for a key that is not there. */
function positionsIn(keys: string[], wanted: (string | undefined)[]): Int32Array {
  const positions = indexKeys(keys);
  return Int32Array.from(wanted, (key) => (key === undefined ? -1 : (positions.get(key) ?? -1)));
}

async function forEachDocument(
  corpus: Corpus,
  signal: AbortSignal,
  visit: (terms: Uint32Array, document: number) => void,
) {
  for (let block = 0, document = 0; block < corpus.blocks; block++) {
    signal.throwIfAborted();
    const { offsets, concepts } = await corpus.readBlock(block);
    for (let i = 1; i < offsets.length; i++) visit(concepts.subarray(offsets[i - 1], offsets[i]), document++);
  }
}
