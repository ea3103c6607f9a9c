import { Gate } from '@medvec/core';
import type { SharedSource } from './source.js';

/** The distinct patients of each of a source's concepts, in the order of its keys, if it tells patients apart. */
export async function patientsOf(source: SharedSource): Promise<Float64Array | undefined> {
  return (await source.summary()).patients === null ? undefined : source.patientsPerConcept?.();
}

/**
 * The distinct patients of each concept, where its source tells patients apart and the number passes its gate. Two
 * sources may have the same patient, so the larger number stands, and not their sum.
 */
export async function conceptPatients(sources: SharedSource[]): Promise<Map<string, number>> {
  const patients = new Map<string, number>();
  for (const source of sources) {
    const counts = await patientsOf(source);
    if (!counts) continue;
    const [keys, gate] = [await source.keys(), new Gate(source.minPatients)];
    counts.forEach((count, id) => {
      if (gate.passes(count)) patients.set(keys[id], Math.max(count, patients.get(keys[id]) ?? 0));
    });
  }
  return patients;
}
