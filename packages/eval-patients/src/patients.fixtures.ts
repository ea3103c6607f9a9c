import { createEmbedding } from '@medvec/sdk';
import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export function embeddingOf(vectors: Record<string, number[]>) {
  const rows = Object.values(vectors);
  return createEmbedding(Object.keys(vectors), Float32Array.from(rows.flat()), rows[0].length);
}

/** A patient whose bags lie 30 days apart. */
export function patientOf(patient, heldOut, ...bags: string[][]) {
  const events = bags.flatMap((concepts, bag) =>
    concepts.map((concept) => ({ concept, day: 30 * bag, knownAt: 30 * bag, bag })),
  );
  return { patient: String(patient), heldOut, events };
}

/** A source of these patients, whose training saw each concept so often. */
export function sourceOf(patients, counts: Record<string, number>, more = {}) {
  const vocabulary = { keys: Object.keys(counts), counts: Float64Array.from(Object.values(counts)) };
  return {
    holdsOut: true,
    vocabulary: () => Promise.resolve(vocabulary),
    async *events({ limits }) {
      yield* patients.filter(({ heldOut }) => limits[heldOut ? 'heldOut' : 'training'] !== 0);
    },
    ...more,
  };
}

export async function evaluatorOf(plugin, source, options = {}) {
  const started = await startPlugin(
    plugin,
    { source: 's', ...options },
    { stages: { s: source }, threads: 1 },
  );
  onTestFinished(started.close);
  return { ...started.product, log: started.log };
}

export const valuesOf = (measurements) =>
  Object.fromEntries(measurements.map(({ metric, value }) => [metric, value]));
