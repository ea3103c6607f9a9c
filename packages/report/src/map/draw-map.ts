import { Gate, type Embedding } from '@medvec/core';
import { fromBase64 } from './base64.js';
import { colourBy, colourBySystem } from './colourings.js';
import { unpackEvidence, type PairEvidence } from './evidence.js';
import { mapGeometry, type MapGeometry } from './geometry.js';
import type { ConceptMap, NeighbourList } from './map-data.js';
import { commonestRows, type MapServices } from './neighbours.js';

/** For each evaluator that has groups, the group of each key. */
export type Groupings = ReadonlyMap<string, ReadonlyMap<string, string>>;

export interface DrawnEmbedding {
  embedding: Embedding;
  evidence?: PairEvidence;
  /** Left out, it is worked out. */
  geometry?: MapGeometry;
}

/** Gives a map its names, colours and counts of patients. */
export async function drawMap(
  name: string,
  { embedding, evidence, geometry }: DrawnEmbedding,
  groupings: Groupings,
  services: MapServices,
): Promise<ConceptMap> {
  const { positions, neighbours } = geometry ?? (await mapGeometry(embedding, services));
  const { labels, patients } = embedding;
  const rows = commonestRows(embedding);
  const keys = rows.map((row) => embedding.keys[row]);
  const groups = [...groupings].map(([evaluator, groupOf]) =>
    colourBy(
      `groups of ${evaluator}`,
      keys.map((key) => groupOf.get(key)),
    ),
  );
  const gate = new Gate();
  const withBoth = evidence ? unpackEvidence(evidence) : undefined;
  const bothOf = ({ k, concepts }: NeighbourList) =>
    withBoth &&
    Array.from(new Uint16Array(fromBase64(concepts)), (concept, at) => {
      const own = Math.floor(at / k);
      return concept === own ? 0 : withBoth(rows[own], rows[concept]);
    });
  return {
    embedding: name,
    total: embedding.keys.length,
    keys,
    labels: keys.map((key) => labels?.get(key) ?? ''),
    patients: patients?.size
      ? keys.map((key) => (patients.has(key) ? gate.count(patients.get(key)!) : null))
      : undefined,
    positions,
    colourings: [colourBySystem(keys), ...groups.filter(({ classes }) => classes.length > 0)],
    neighbours: neighbours.map((list) => ({ ...list, both: bothOf(list) })),
  };
}
