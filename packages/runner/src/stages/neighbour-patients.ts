import { Gate, indexKeys, smallestCell, type Embedding, type Graph } from '@medvec/core';
import { countPairPatients } from '@medvec/graphs';
import { listedPairs, packEvidence, type PairEvidence } from '@medvec/report';
import type { Services } from '@medvec/sdk';
import { patientsOf } from './concept-patients.js';
import type { SharedSource } from './source.js';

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

  const rows = await listedPairs(embedding, services);
  const count = rows.length / 2;
  const released = { rows, patients: new Float64Array(count), isBound: new Uint8Array(count) };
  const isShared = new Uint8Array(count);
  for (const source of sources) {
    const idOf = indexKeys(await source.keys());
    const ids = embedding.keys.map((key) => idOf.get(key) ?? -1);
    const [own, pairs] = [[] as number[], [] as number[]];
    for (let pair = 0; pair < count; pair++) {
      if (ids[rows[2 * pair]] < 0 || ids[rows[2 * pair + 1]] < 0) continue;
      own.push(pair);
      pairs.push(ids[rows[2 * pair]], ids[rows[2 * pair + 1]]);
      released.isBound[pair] |= isShared[pair];
      isShared[pair] = 1;
    }
    if (!known.includes(source)) continue;

    const gate = new Gate(Math.max(smallestCell, source.minPatients ?? 0));
    const each = (await patientsOf(source))!;
    const both = await patientsWithBoth(source, pairs, gate, services);
    // Counts that come with no floor of their own were released by sites, each of which may have held some back.
    const isSecondHand = !source.corpus && source.minPatients === undefined;
    own.forEach((pair, at) => {
      const first = each[pairs[2 * at]];
      const second = each[pairs[2 * at + 1]];
      const patients = gate.releasedCount(both[at], first, second);
      released.patients[pair] = Math.max(released.patients[pair], patients);
      if (isSecondHand || gate.isBound(patients, first, second)) released.isBound[pair] = 1;
    });
  }
  return packEvidence(released);
}

/** A cluster counts them once, however many embeddings ask. */
const graphs = new WeakMap<SharedSource, Promise<Graph>>();

/** `pairs` has two ids for each. Those of a pair that the gate would withhold may be given as 0. */
async function patientsWithBoth(
  source: SharedSource,
  pairs: number[],
  gate: Gate,
  { kernels, signal }: Services,
) {
  const corpus = await source.corpus?.();
  if (!corpus) {
    if (!graphs.has(source))
      graphs.set(source, source.graph({ per: 'patient', minPairPatients: gate.minPatients }));
    return lookUp(source, pairs, await graphs.get(source)!);
  }
  // In sequences, a trainer's pairs are only those within its window.
  const counted = corpus.ordered ? undefined : await source.commonPairs();
  return counted ? lookUp(source, pairs, counted) : countPairPatients(corpus, pairs, { kernels, signal });
}

async function lookUp(source: SharedSource, pairs: number[], graph: Graph): Promise<Float64Array> {
  const { vocabulary, rowStarts, columns, counts } = graph;
  const idOf = indexKeys(vocabulary.keys);
  const ids = (await source.keys()).map((key) => idOf.get(key) ?? -1);
  return new Float64Array(pairs.length / 2).map((_, pair) => {
    // Ids run from the commonest, so the later one has the shorter row.
    const column = Math.min(ids[pairs[2 * pair]], ids[pairs[2 * pair + 1]]);
    const row = Math.max(ids[pairs[2 * pair]], ids[pairs[2 * pair + 1]]);
    let at = column < 0 ? Infinity : rowStarts[row];
    while (at < rowStarts[row + 1] && columns[at] < column) at++;
    return at < rowStarts[row + 1] && columns[at] === column ? counts[at] : 0;
  });
}
