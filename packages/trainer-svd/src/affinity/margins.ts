import { isDeepStrictEqual } from 'node:util';
import { Gate, type Vocabulary, type WeightedSource } from '@medvec/sdk';
import { countPatients, indexKeys, sumOf } from '@medvec/sdk/unstable';

/** The totals from which chance is reckoned. No floor on pairs changes them. */
export interface Totals {
  patients: number;
  bags: number;
}

export interface Margins extends Totals {
  patientsPerConcept: Float64Array;
}

/** Undefined for a source that tells of no patients, as an edge list, or of too few to compare. */
export async function totalsOf(source: WeightedSource, window: number): Promise<Totals | undefined> {
  const corpus = await source.corpus?.();
  const { patients, bags } = corpus ?? (await (source.patientsPerConcept && source.summary?.())) ?? {};
  if (!patients || !new Gate().passes(patients)) return undefined;
  const chances = corpus?.ordered ? sumOf(corpus.vocabulary.counts) / (2 * window) : (bags ?? 0);
  return { patients, bags: Math.max(patients, chances) };
}

/** For the concepts of the graph of a source that has totals. */
export async function patientsOf(source: WeightedSource, { keys }: Vocabulary): Promise<Float64Array> {
  const corpus = await source.corpus?.();
  if (source.patientsPerConcept && (!corpus || isDeepStrictEqual(corpus.vocabulary.keys, keys)))
    return source.patientsPerConcept();
  const [patients, idOf] = [await countPatients(corpus!), indexKeys(corpus!.vocabulary.keys)];
  return Float64Array.from(keys, (key) => patients[idOf.get(key)!] ?? 0);
}
