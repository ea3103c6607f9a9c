import { compareText, InputError, selectKeys, sumOf, vectorAt, type Embedding } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { cosine } from '../search/cosine.js';
import { nearestNeighbours, type NearestRows } from '../search/nearest-neighbours.js';
import { sharedKeys } from './shared-keys.js';

export interface Drift {
  key: string;
  label: string | null;
  /** By how much cosine its neighbours in one embedding fall short of those in the other, there. 0 if they are the same. */
  change: number;
  /** The median change of concepts about as frequent. */
  usual: number;
  /** The neighbours that it has in the first embedding alone, and in the second alone. The nearest come first. */
  lost: string[];
  gained: string[];
}

/** How many concepts of like frequency make a band, whose median is `usual`. */
const bandSize = 100;

/**
 * Every shared concept, with those first whose neighbours changed most beyond what is usual. Rare concepts' neighbours
 * change by chance, and would otherwise fill the top. Cosines are compared within each space, so neither need be aligned.
 */
export async function measureDrift(
  first: Embedding,
  second: Embedding,
  { neighbours: k = 10 }: { neighbours?: number },
  kernels: Kernels,
): Promise<Drift[]> {
  if (!Number.isInteger(k) || k < 1 || k > 1000)
    throw new InputError('"neighbours" must be a whole number from 1 to 1,000.');
  const keys = sharedKeys(first, second);
  const [a, b] = [first, second].map((own) => selectKeys(own, keys));
  const [nearInA, nearInB] = [
    await nearestNeighbours(a, { k }, kernels),
    await nearestNeighbours(b, { k }, kernels),
  ];
  const only = (own: NearestRows, other: NearestRows) => {
    const others = new Set(other.rows);
    return [...own.rows].filter((row) => !others.has(row));
  };

  const drifts = keys.map((key, row): Drift => {
    const [lost, gained] = [only(nearInA[row], nearInB[row]), only(nearInB[row], nearInA[row])];
    const nearness = (space: Embedding, rows: number[]) =>
      sumOf(rows.map((other) => cosine(vectorAt(space, row), vectorAt(space, other))));
    const shortfall = nearness(a, lost) - nearness(a, gained) + nearness(b, gained) - nearness(b, lost);
    return {
      key,
      label: b.labels?.get(key) ?? a.labels?.get(key) ?? null,
      change: Math.max(0, shortfall) / (2 * nearInA[row].rows.length),
      usual: 0,
      lost: lost.map((other) => keys[other]),
      gained: gained.map((other) => keys[other]),
    };
  });
  for (const band of frequencyBands(a, b)) {
    const changes = Float64Array.from(band, (row) => drifts[row].change).sort();
    for (const row of band) drifts[row].usual = changes[(changes.length - 1) >> 1];
  }
  return drifts.sort((x, y) => y.change - y.usual - (x.change - x.usual) || compareText(x.key, y.key));
}

/** Rows in bands, by the lesser of their two counts. Without counts there is one band. */
function frequencyBands(...embeddings: Embedding[]): number[][] {
  const rows = [...embeddings[0].keys.keys()];
  const counted = embeddings.flatMap(({ counts }) => (counts ? [counts] : []));
  if (counted.length === 0) return [rows];
  const least = rows.map((row) => Math.min(...counted.map((counts) => counts[row])));
  rows.sort((x, y) => least[x] - least[y]);
  const bands = Math.max(1, Math.floor(rows.length / bandSize));
  const start = (band: number) => Math.floor((band * rows.length) / bands);
  return Array.from({ length: bands }, (_, band) => rows.slice(start(band), start(band + 1)));
}
