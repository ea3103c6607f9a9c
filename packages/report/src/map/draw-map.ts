import { systemOf } from '@medvec/codes';
import { compareText, indexKeys, Random, selectKeys, type Embedding, type Progress } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { nearestNeighbours, type NearestRows } from '@medvec/vectors';
import { layOut, linksPerConcept } from './layout.js';
import type { Colouring, ConceptMap, NeighbourList } from './map-data.js';

/** For each evaluator that has groups, the group of each key. */
export type Groupings = ReadonlyMap<string, ReadonlyMap<string, string>>;

export interface MapServices {
  kernels: Kernels;
  signal: AbortSignal;
  progress: Progress;
}

const mostConcepts = 20_000;
const mostSystems = 8;

/** Places an embedding's commonest concepts in the plane, and finds each one's neighbours in each code system. */
export async function drawMap(
  name: string,
  whole: Embedding,
  groupings: Groupings,
  services: MapServices,
): Promise<ConceptMap> {
  const embedding = commonest(whole);
  const { keys, labels } = embedding;
  const systems = colourBySystem(keys);
  const nearest: NearestRows[][] = [];
  for (const system of systems.classes.keys()) {
    services.progress('finding neighbours', system, systems.classes.length);
    const candidates = [...keys.keys()].filter((row) => systems.classOf[row] === system);
    nearest.push(await nearestNeighbours(embedding, { k: linksPerConcept, candidates }, services.kernels));
  }
  const links = keys.map((_, row) => nearestOfAll(nearest.map((ofSystem) => ofSystem[row])));
  const groups = [...groupings].map(([evaluator, groupOf]) =>
    colourBy(
      `groups of ${evaluator}`,
      keys.map((key) => groupOf.get(key)),
    ),
  );
  return {
    embedding: name,
    total: whole.keys.length,
    keys,
    labels: keys.map((key) => labels?.get(key) ?? ''),
    positions: base64(await layOut(embedding, links, new Random('map'), services)),
    colourings: [systems, ...groups.filter(({ classes }) => classes.length > 0)],
    neighbours: nearest.map(packNeighbours),
  };
}

function commonest(embedding: Embedding): Embedding {
  const { keys, counts } = embedding;
  const rows = [...keys.keys()].sort((a, b) => (counts ? counts[b] - counts[a] : 0));
  return selectKeys(
    embedding,
    rows.slice(0, mostConcepts).map((row) => keys[row]),
  );
}

function colourBySystem(keys: string[]): Colouring {
  const systems = keys.map((key) => systemOf(key) || 'words');
  const { classes } = colourBy('', systems);
  const kept = new Set(classes.length > mostSystems ? classes.slice(0, mostSystems - 1) : classes);
  return colourBy(
    'code system',
    systems.map((system) => (kept.has(system) ? system : 'other systems')),
  );
}

function colourBy(name: string, classOfEach: (string | undefined)[]): Colouring {
  const sizes = new Map<string, number>();
  for (const own of classOfEach) if (own !== undefined) sizes.set(own, (sizes.get(own) ?? 0) + 1);
  const classes = [...sizes.keys()].sort((a, b) => sizes.get(b)! - sizes.get(a)! || compareText(a, b));
  const placeOf = indexKeys(classes);
  return { name, classes, classOf: classOfEach.map((own) => (own === undefined ? -1 : placeOf.get(own)!)) };
}

function nearestOfAll(lists: NearestRows[]): number[] {
  return lists
    .flatMap(({ rows, similarities }) =>
      Array.from(rows, (row, rank) => ({ row, similarity: similarities[rank] })),
    )
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, linksPerConcept)
    .map(({ row }) => row);
}

function packNeighbours(nearest: NearestRows[]): NeighbourList {
  const k = 6;
  const concepts = new Uint16Array(nearest.length * k);
  const hundredths = new Int8Array(nearest.length * k);
  nearest.forEach(({ rows, similarities }, own) => {
    for (let rank = 0; rank < k; rank++) {
      concepts[own * k + rank] = rows[rank] ?? own;
      hundredths[own * k + rank] = Math.round(100 * (similarities[rank] ?? 0));
    }
  });
  return { k, concepts: base64(concepts), similarities: base64(hundredths) };
}

function base64({ buffer }: Float32Array | Uint16Array | Int8Array): string {
  return Buffer.from(buffer).toString('base64');
}
