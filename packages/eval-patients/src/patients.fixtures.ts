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
    graph: () => Promise.resolve(graphOf(patients, vocabulary)),
    async *events({ limits }) {
      yield* patients.filter(({ heldOut }) => limits[heldOut ? 'heldOut' : 'training'] !== 0);
    },
    ...more,
  };
}

/** How many of the training patients' bags hold each pair. */
function graphOf(patients, vocabulary) {
  const bags = patients
    .filter(({ heldOut }) => !heldOut)
    .flatMap(({ events }) =>
      [...new Set(events.map(({ bag }) => bag))].map(
        (id) => new Set(events.filter(({ bag }) => bag === id).map(({ concept }) => concept)),
      ),
    );
  const [rowStarts, columns, counts] = [[0], [], []];
  for (const a of vocabulary.keys) {
    const own = bags.filter((bag) => bag.has(a));
    vocabulary.keys.forEach((b, column) => {
      const count = own.filter((bag) => bag.has(b)).length;
      if (a === b || count === 0) return;
      columns.push(column);
      counts.push(count);
    });
    rowStarts.push(columns.length);
  }
  return { vocabulary, rowStarts, columns, counts };
}

export async function evaluatorOf(plugin, source, options = {}) {
  const started = await startPlugin(
    plugin,
    { source: 's', ...options },
    { stages: { s: source }, threads: 1 },
  );
  onTestFinished(started.close);
  return Object.assign(started.product, { logged: started.log });
}

export const valuesOf = (measurements) =>
  Object.fromEntries(measurements.map(({ metric, value }) => [metric, value]));
