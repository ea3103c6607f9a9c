import { Gate, indexKeys, smallestCell, type Embedding, type Graph } from '@medvec/core';
import { countPairPatients } from '@medvec/graphs';
import { listedPairs, packEvidence, type PairEvidence } from '@medvec/report';
import type { Services } from '@medvec/sdk';
import { patientsOf } from './concept-patients.js';
import type { SharedSource } from './source.js';

type Pair = [number, number];

/**
 * The patients who have both of each pair of neighbours that a report would list, as the gate releases them. Two
 * sources may have the same patient, so the larger number stands, as a lower bound.
 */
export async function neighbourPatients(
  embedding: Embedding,
  sources: SharedSource[],
  services: Services,
): Promise<PairEvidence | undefined> {
  const known = [];
  for (const source of sources) if (await patientsOf(source)) known.push(source);
  if (known.length === 0) return undefined;

  const pairs = await listedPairs(embedding, services);
  const released = pairs.map((rows) => ({ rows, patients: 0, isBound: false, sources: 0 }));
  for (const source of sources) {
    const idOf = indexKeys(await source.keys());
    const ids = embedding.keys.map((key) => idOf.get(key) ?? -1);
    const own = released.filter(({ rows: [a, b] }) => ids[a] >= 0 && ids[b] >= 0);
    for (const pair of own) pair.isBound ||= ++pair.sources > 1;
    if (!known.includes(source)) continue;
    const counts = await releasedBy(
      source,
      own.map(({ rows: [a, b] }) => [ids[a], ids[b]]),
      services,
    );
    own.forEach((pair, at) => {
      pair.patients = Math.max(pair.patients, counts[at].patients);
      pair.isBound ||= counts[at].isBound;
    });
  }
  return packEvidence(released);
}

async function releasedBy(source: SharedSource, pairs: Pair[], { kernels, signal }: Services) {
  const gate = new Gate(Math.max(smallestCell, source.minPatients ?? 0));
  const each = (await patientsOf(source))!;
  const both = source.corpus
    ? await countPairPatients(await source.corpus(), pairs, { kernels, signal })
    : await lookUp(source, pairs, gate);
  // Counts that come with no floor of their own were released by sites, each of which may have held some back.
  const isSecondHand = !source.corpus && source.minPatients === undefined;
  return pairs.map(([a, b], at) => {
    const patients = gate.releasedCount(both[at], each[a], each[b]);
    return { patients, isBound: isSecondHand || gate.isBound(patients, each[a], each[b]) };
  });
}

/** A cluster counts them once, however many embeddings ask. */
const graphs = new WeakMap<SharedSource, Promise<Graph>>();

async function lookUp(source: SharedSource, pairs: Pair[], gate: Gate): Promise<number[]> {
  if (!graphs.has(source))
    graphs.set(source, source.graph({ per: 'patient', minPairPatients: gate.minPatients }));
  const { vocabulary, rowStarts, columns, counts } = await graphs.get(source)!;
  const idOf = indexKeys(vocabulary.keys);
  const ids = (await source.keys()).map((key) => idOf.get(key) ?? -1);
  return pairs.map((pair) => {
    // Ids run from the commonest, so the later one has the shorter row.
    const [column, row] = pair.map((id) => ids[id]).sort((a, b) => a - b);
    const at = column < 0 ? -1 : columns.subarray(rowStarts[row], rowStarts[row + 1]).indexOf(column);
    return at < 0 ? 0 : counts[rowStarts[row] + at];
  });
}
