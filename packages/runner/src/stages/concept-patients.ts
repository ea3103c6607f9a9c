import { Gate } from '@medvec/core';
import { countPatients } from '@medvec/graphs';
import type { SharedSource } from './source.js';

/**
 * The distinct patients of each concept, where its source tells patients apart and the number passes its gate. Two
 * sources may have the same patient, so the larger number stands, and not their sum.
 */
export async function conceptPatients(sources: SharedSource[]): Promise<Map<string, number>> {
  const patients = new Map<string, number>();
  for (const source of sources) {
    if ((await source.summary()).patients === null) continue;
    const counts = await (source.corpus
      ? countPatients(await source.corpus())
      : source.patientsPerConcept?.());
    const [keys, gate] = [await source.keys(), new Gate(source.minPatients)];
    counts?.forEach((count, id) => {
      if (gate.passes(count)) patients.set(keys[id], Math.max(count, patients.get(keys[id]) ?? 0));
    });
  }
  return patients;
}
