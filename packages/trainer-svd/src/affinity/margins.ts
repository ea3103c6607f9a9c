import { Gate, sumOf, type WeightedSource } from '@medvec/sdk';
import { countPatients } from '@medvec/sdk/graphs';

/** The totals from which chance is reckoned. No floor on pairs changes them. */
export interface Margins {
  patients: number;
  bags: number;
  patientsPerConcept: Float64Array;
}

/** Undefined for a source that tells of no patients, as an edge list, or of too few to compare. */
export async function marginsOf(source: WeightedSource, window: number): Promise<Margins | undefined> {
  const corpus = await source.corpus?.();
  const { patients, bags } = corpus ?? (await source.summary?.()) ?? {};
  if (!patients || !new Gate().passes(patients)) return undefined;
  const patientsPerConcept = await (source.patientsPerConcept?.() ?? (corpus && countPatients(corpus)));
  const chances = corpus?.ordered ? sumOf(corpus.vocabulary.counts) / (2 * window) : (bags ?? 0);
  return patientsPerConcept && { patients, bags: Math.max(patients, chances), patientsPerConcept };
}
