import { Gate, Random, selectKeys, type Embedding } from '@medvec/core';
import { toBase64 } from './base64.js';
import { colourBy } from './colourings.js';
import { unpackEvidence, type PairEvidence } from './evidence.js';
import { layOut } from './layout.js';
import type { ConceptMap } from './map-data.js';
import { listLength, neighboursOf, type MapServices } from './neighbours.js';

/** For each evaluator that has groups, the group of each key. */
export type Groupings = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** Places an embedding's commonest concepts in the plane, and finds each one's neighbours in each code system. */
export async function drawMap(
  name: string,
  whole: Embedding,
  { groupings, evidence }: { groupings: Groupings; evidence?: PairEvidence },
  services: MapServices,
): Promise<ConceptMap> {
  const { rows, systems, lists, links } = await neighboursOf(whole, services);
  const { labels, patients } = whole;
  const keys = rows.map((row) => whole.keys[row]);
  const groups = [...groupings].map(([evaluator, groupOf]) =>
    colourBy(
      `groups of ${evaluator}`,
      keys.map((key) => groupOf.get(key)),
    ),
  );
  const gate = new Gate();
  const withBoth = evidence ? unpackEvidence(evidence, whole) : undefined;
  const bothAt = (concept: number, at: number) => {
    const own = Math.floor(at / listLength);
    return concept === own ? 0 : withBoth!(rows[own], rows[concept]);
  };
  return {
    embedding: name,
    total: whole.keys.length,
    keys,
    labels: keys.map((key) => labels?.get(key) ?? ''),
    patients: patients?.size
      ? keys.map((key) => (patients.has(key) ? gate.count(patients.get(key)!) : null))
      : undefined,
    positions: toBase64(await positionsOf(whole, keys, links, services)),
    colourings: [systems, ...groups.filter(({ classes }) => classes.length > 0)],
    neighbours: lists.map(({ concepts, hundredths }) => ({
      k: listLength,
      concepts: toBase64(concepts),
      similarities: toBase64(hundredths),
      both: withBoth && Array.from(concepts, bothAt),
    })),
  };
}

/** A concept with no neighbours has no place, since any would put it beside others. */
async function positionsOf(whole: Embedding, keys: string[], links: number[][], services: MapServices) {
  const placed = [...keys.keys()].filter((concept) => links[concept].length > 0);
  const placeOf = new Map(placed.map((concept, place) => [concept, place]));
  const points = await layOut(
    selectKeys(
      whole,
      placed.map((concept) => keys[concept]),
    ),
    placed.map((concept) => links[concept].map((near) => placeOf.get(near)!)),
    new Random('map'),
    services,
  );
  const positions = new Float32Array(2 * keys.length).fill(NaN);
  placed.forEach((concept, place) => positions.set(points.subarray(2 * place, 2 * place + 2), 2 * concept));
  return positions;
}
