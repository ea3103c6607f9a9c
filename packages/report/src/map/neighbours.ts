import { selectKeys, type Embedding, type Progress } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { nearestNeighbours, type NearestRows } from '@medvec/vectors';
import { colourBySystem } from './colourings.js';
import { linksPerConcept } from './layout.js';

export interface MapServices {
  kernels: Kernels;
  signal: AbortSignal;
  progress: Progress;
}

/** The neighbours of an embedding's commonest concepts, each of which is known by its place in `rows`. */
export interface Neighbours {
  /** Rows of the embedding, the commonest first. */
  rows: number[];
  keys: string[];
  /** For each system, every concept's nearest. A concept stands for itself in places that it cannot fill. */
  lists: { concepts: Uint16Array; hundredths: Int8Array }[];
  /** Each concept's nearest in any system. */
  links: number[][];
}

export const listLength = 6;
const mostConcepts = 20_000;

/** A run wants them twice: to count their patients while the records are open, and then to draw them. */
const found = new WeakMap<Embedding['vectors'], Neighbours>();

export async function neighboursOf(whole: Embedding, services: MapServices): Promise<Neighbours> {
  if (!found.has(whole.vectors)) found.set(whole.vectors, await findNeighbours(whole, services));
  return found.get(whole.vectors)!;
}

/** Each pair of rows that the report would list as neighbours, once, with the lower row first. */
export async function listedPairs(whole: Embedding, services: MapServices): Promise<[number, number][]> {
  const { rows, lists } = await neighboursOf(whole, services);
  const pairs = new Map<number, [number, number]>();
  for (const { concepts } of lists) {
    concepts.forEach((concept, at) => {
      const [a, b] = [rows[Math.floor(at / listLength)], rows[concept]];
      if (a !== b) pairs.set(pairId(a, b, whole), a < b ? [a, b] : [b, a]);
    });
  }
  return [...pairs.values()];
}

/** One number for two rows, in either order. */
export function pairId(a: number, b: number, { keys }: Embedding): number {
  return Math.min(a, b) * keys.length + Math.max(a, b);
}

/** The rows that a map holds, in its order. */
export function commonestRows({ keys, counts }: Embedding): number[] {
  return [...keys.keys()].sort((a, b) => (counts ? counts[b] - counts[a] : 0)).slice(0, mostConcepts);
}

async function findNeighbours(whole: Embedding, services: MapServices): Promise<Neighbours> {
  const rows = commonestRows(whole);
  const keys = rows.map((row) => whole.keys[row]);
  const embedding = selectKeys(whole, keys);
  const systems = colourBySystem(keys);
  const nearest: NearestRows[][] = [];
  for (const system of systems.classes.keys()) {
    const candidates = [...keys.keys()].filter((concept) => systems.classOf[concept] === system);
    nearest.push(await nearestNeighbours(embedding, { k: linksPerConcept, candidates }, services.kernels));
    services.progress('finding neighbours', system + 1, systems.classes.length);
  }
  const links = keys.map((_, concept) => nearestOfAll(nearest.map((ofSystem) => ofSystem[concept])));
  return { rows, keys, lists: nearest.map(shortLists), links };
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

function shortLists(nearest: NearestRows[]): Neighbours['lists'][number] {
  const concepts = new Uint16Array(nearest.length * listLength);
  const hundredths = new Int8Array(nearest.length * listLength);
  nearest.forEach(({ rows, similarities }, own) => {
    for (let rank = 0; rank < listLength; rank++) {
      concepts[own * listLength + rank] = rows[rank] ?? own;
      hundredths[own * listLength + rank] = Math.round(100 * (similarities[rank] ?? 0));
    }
  });
  return { concepts, hundredths };
}
