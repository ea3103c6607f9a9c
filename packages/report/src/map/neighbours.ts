import type { Embedding, Progress } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { nearestInGroups, type NearestInGroups } from '@medvec/vectors';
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

/** Each pair of rows that the report would list as neighbours, once: the lower row, and then the higher. */
export async function listedPairs(whole: Embedding, services: MapServices): Promise<Uint32Array> {
  const { rows, lists } = await neighboursOf(whole, services);
  const ids = new Float64Array(lists.length * rows.length * listLength);
  let listed = 0;
  for (const { concepts } of lists) {
    for (let at = 0; at < concepts.length; at++) {
      const own = Math.floor(at / listLength);
      if (concepts[at] !== own) ids[listed++] = pairId(rows[own], rows[concepts[at]], whole);
    }
  }
  ids.subarray(0, listed).sort();
  const pairs = new Uint32Array(2 * listed);
  let end = 0;
  for (let at = 0; at < listed; at++) {
    if (at > 0 && ids[at] === ids[at - 1]) continue;
    pairs[end++] = Math.floor(ids[at] / whole.keys.length);
    pairs[end++] = ids[at] % whole.keys.length;
  }
  return pairs.subarray(0, end);
}

/** One number for two rows, in either order. */
function pairId(a: number, b: number, { keys }: Embedding): number {
  return Math.min(a, b) * keys.length + Math.max(a, b);
}

/** The rows that a map holds, in its order. */
export function commonestRows({ keys, counts }: Embedding): number[] {
  return [...keys.keys()].sort((a, b) => (counts ? counts[b] - counts[a] : 0)).slice(0, mostConcepts);
}

async function findNeighbours(whole: Embedding, services: MapServices): Promise<Neighbours> {
  const rows = commonestRows(whole);
  const keys = rows.map((row) => whole.keys[row]);
  const { classes, classOf } = colourBySystem(keys);
  const groups = classes.length;
  services.progress('finding neighbours', 0, 1);
  const nearest = await nearestInGroups(
    whole,
    { k: linksPerConcept, rows, groupOf: classOf, groups },
    services.kernels,
  );
  services.progress('finding neighbours', 1, 1);
  const lists = classes.map((_, system) => shortLists(nearest, system, groups));
  return { rows, lists, links: rows.map((_, concept) => nearestOfAll(nearest, concept, groups)) };
}

/** Merges a concept's lists. */
function nearestOfAll({ members, similarities }: NearestInGroups, concept: number, groups: number): number[] {
  const next = Array.from({ length: groups }, (_, group) => (concept * groups + group) * linksPerConcept);
  const links: number[] = [];
  while (links.length < linksPerConcept) {
    let best = -1;
    for (let group = 0; group < groups; group++)
      if (members[next[group]] >= 0 && (best < 0 || similarities[next[group]] > similarities[next[best]]))
        best = group;
    if (best < 0) break;
    links.push(members[next[best]++]);
  }
  return links;
}

function shortLists({ members, similarities }: NearestInGroups, system: number, groups: number) {
  const concepts = new Uint16Array((members.length / groups / linksPerConcept) * listLength);
  const hundredths = new Int8Array(concepts.length);
  for (let at = 0; at < concepts.length; at++) {
    const own = Math.floor(at / listLength);
    const from = (own * groups + system) * linksPerConcept + (at % listLength);
    concepts[at] = members[from] < 0 ? own : members[from];
    hundredths[at] = Math.round(100 * similarities[from]);
  }
  return { concepts, hundredths };
}
