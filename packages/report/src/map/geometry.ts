import { Random, type Embedding } from '@medvec/core';
import { toBase64 } from './base64.js';
import { layOut } from './layout.js';
import type { ConceptMap, NeighbourList } from './map-data.js';
import { listLength, neighboursOf, type MapServices } from './neighbours.js';

/** The part of a map that takes time to work out. It follows from the keys, vectors and counts alone. */
export interface MapGeometry extends Pick<ConceptMap, 'positions'> {
  neighbours: Omit<NeighbourList, 'both'>[];
}

/** Places an embedding's commonest concepts in the plane, and finds each one's neighbours in each code system. */
export async function mapGeometry(whole: Embedding, services: MapServices): Promise<MapGeometry> {
  const { rows, lists, links } = await neighboursOf(whole, services);
  return {
    positions: toBase64(await positionsOf(whole, rows, links, services)),
    neighbours: lists.map(({ concepts, hundredths }) => ({
      k: listLength,
      concepts: toBase64(concepts),
      similarities: toBase64(hundredths),
    })),
  };
}

/** A concept with no neighbours has no place, since any would put it beside others. */
async function positionsOf(whole: Embedding, rows: number[], links: number[][], services: MapServices) {
  const placed = [...rows.keys()].filter((concept) => links[concept].length > 0);
  const placeOf = new Map(placed.map((concept, place) => [concept, place]));
  const points = await layOut(
    whole,
    placed.map((concept) => rows[concept]),
    placed.map((concept) => links[concept].map((near) => placeOf.get(near)!)),
    new Random('map'),
    services,
  );
  const positions = new Float32Array(2 * rows.length).fill(NaN);
  placed.forEach((concept, place) => positions.set(points.subarray(2 * place, 2 * place + 2), 2 * concept));
  return positions;
}
