import { CorpusWriter, Gate, systemOf } from '@medvec/sdk';
import type { Corpus, DataReport } from '@medvec/sdk';
import { compareText, indexKeys, remember } from '@medvec/sdk/unstable';
import { documentsOf } from './written-corpus.js';

interface Settings {
  /** For each document, whether training may see it. */
  learnt: readonly boolean[];
  gate: Gate;
  /** What stands in a report for the system of keys that have none. */
  plainSystem: string;
  /** Where the new corpus is kept. */
  prefix: string;
  signal: AbortSignal;
}

interface Recoded {
  corpus: Corpus;
  /** The patients who have a concept of a system. */
  patientsOf: (system: string) => number;
  rare: NonNullable<DataReport['rare']>;
  /** The places of the documents that were left with no term. */
  emptied: number[];
}

/** The documents that training sees. It turns terms as written into their keys, and leaves out those that have none or too few patients have. */
export async function recodeCorpus(
  written: Corpus,
  keyOf: (term: string) => string | undefined,
  { learnt, gate, plainSystem, prefix, signal }: Settings,
): Promise<Recoded> {
  async function forEachDocument(visit: (terms: Uint32Array, patient: number, document: number) => void) {
    for await (const block of documentsOf(written, signal))
      for (const { terms, patient, document } of block) if (learnt[document]) visit(terms, patient, document);
  }
  const termKeys = written.vocabulary.keys.map(keyOf);
  const keys = [...new Set(termKeys)].filter((key) => key !== undefined);
  const concepts = positionsIn(keys, termKeys);
  const keySystems = keys.map((key) => systemOf(key) || plainSystem);
  const names = [...new Set(keySystems)];
  const systems = positionsIn(names, keySystems);

  // Counted after recoding, so that a patient with two spellings of one code counts once.
  const mentions = new Float64Array(keys.length);
  const [ofConcept, ofSystem] = [new PatientCounter(keys.length), new PatientCounter(names.length)];
  await forEachDocument((terms, patient) => {
    for (const term of terms) {
      const concept = concepts[term];
      if (concept < 0) continue;
      mentions[concept]++;
      ofConcept.add(concept, patient);
      ofSystem.add(systems[concept], patient);
    }
  });
  const systemPatients = new Map(names.map((name, system) => [name, ofSystem.patients[system]]));
  const patientsOf = (system: string) => systemPatients.get(system) ?? 0;
  const isKept = (concept: number) => gate.passes(ofConcept.patients[concept]);

  const removed = new Map<string, { concepts: number; mentions: number; all: number }>();
  keySystems.forEach((name, concept) => {
    if (mentions[concept] === 0) return;
    const totals = remember(removed, gate.system(name, patientsOf(name)), () => ({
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
  let previous = -1;
  await forEachDocument((terms, patient, document) => {
    const sequence: number[] = [];
    for (const term of terms) if (ids[term] >= 0) sequence.push(ids[term]);
    if (sequence.length === 0) return void emptied.push(document);
    writer.add(sequence, patient !== previous);
    previous = patient;
  });
  return { corpus: writer.finish(vocabulary, { ordered: true }), patientsOf, rare, emptied };
}

class PatientCounter {
  readonly patients: Float64Array;
  private readonly last: Float64Array;

  constructor(size: number) {
    this.patients = new Float64Array(size);
    this.last = new Float64Array(size).fill(-1);
  }

  add(id: number, patient: number): void {
    if (this.last[id] !== patient) this.patients[id]++;
    this.last[id] = patient;
  }
}

/** −1 for a key that is not there. */
function positionsIn(keys: string[], wanted: (string | undefined)[]): Int32Array {
  const positions = indexKeys(keys);
  return Int32Array.from(wanted, (key) => (key === undefined ? -1 : (positions.get(key) ?? -1)));
}
