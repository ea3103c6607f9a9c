import { systemOf } from '@medvec/codes';
import {
  compareText,
  countOf,
  createEmbedding,
  dimensionsOf,
  formatCount,
  indexKeys,
  InputError,
  vectorAt,
} from '@medvec/core';
import type { Embedding } from '@medvec/core';
import { readMap, type MapFile, type ReadingServices } from '@medvec/ontologies';

export interface MappedEmbedding {
  embedding: Embedding;
  /** How many of the original's keys had a target. */
  mapped: { keys: number; of: number };
}

/** Gives each target the mean of the vectors mapped to it. Keys that no entry maps are dropped. */
export async function mapEmbedding(
  original: Embedding,
  maps: readonly MapFile[],
  services: ReadingServices,
): Promise<MappedEmbedding> {
  const { keys } = original;
  const rowOf = indexKeys(keys);
  const sources = new Map<string, Set<number>>();
  const unmatched: string[] = [];
  const labels = new Map(original.labels);
  for (const [index, file] of maps.entries()) {
    const { links, names } = await readMap(file, { keys }, [index], services);
    names?.forEach((name, key) => labels.set(key, name));
    for (const [from, to] of links) {
      const row = rowOf.get(from);
      if (row !== undefined) sources.set(to, (sources.get(to) ?? new Set<number>()).add(row));
      else if (unmatched.length < 3) unmatched.push(from);
    }
  }
  if (sources.size === 0) {
    throw new InputError(
      `0 of ${countOf(keys.length, 'key')} matched the map. The embedding has ${keys.slice(0, 3).join(', ')}` +
        (unmatched.length > 0 ? `, and the map has ${unmatched.join(', ')}.` : '.'),
    );
  }

  const mappedRows = new Set([...sources.values()].flatMap((rows) => [...rows]));
  services.log.info(`Mapped ${describeCoverage(keys, mappedRows)} to ${countOf(sources.size, 'concept')}.`);
  return {
    embedding: meanVectors({ ...original, labels }, sources),
    mapped: { keys: mappedRows.size, of: keys.length },
  };
}

function meanVectors(original: Embedding, sources: Map<string, Set<number>>): Embedding {
  const dimensions = dimensionsOf(original);
  const targets = [...sources.keys()].sort(compareText);
  // In the embedding's order, so that the order of a map's rows cannot change a sum.
  const rowsOf = targets.map((target) => [...sources.get(target)!].sort((a, b) => a - b));
  const values = new Float32Array(targets.length * dimensions);
  const labels = new Map<string, string>();
  const patients = new Map<string, number>();
  rowsOf.forEach((rows, index) => {
    const sum = new Float64Array(dimensions);
    for (const row of rows) vectorAt(original, row).forEach((value, column) => (sum[column] += value));
    values.set(
      sum.map((value) => value / rows.length),
      index * dimensions,
    );
    // A target is seldom just what was mapped to it, so it never takes that concept's label.
    const label = original.labels?.get(targets[index]);
    if (label) labels.set(targets[index], label);
    // The patients of several keys overlap, so they cannot be added.
    const own = rows.length === 1 && original.patients?.get(original.keys[rows[0]]);
    if (own) patients.set(targets[index], own);
  });
  const { counts } = original;
  return {
    ...createEmbedding(targets, values, dimensions),
    labels,
    patients,
    counts: counts && Float64Array.from(rowsOf, (rows) => rows.reduce((sum, row) => sum + counts[row], 0)),
  };
}

/** `1,200 of 1,500 ICD9CM, 0 of 80 LOINC`. */
function describeCoverage(keys: readonly string[], mappedRows: ReadonlySet<number>): string {
  const tallies = new Map<string, { mapped: number; all: number }>();
  keys.forEach((key, row) => {
    const { mapped, all } = tallies.get(systemOf(key)) ?? { mapped: 0, all: 0 };
    tallies.set(systemOf(key), { mapped: mapped + Number(mappedRows.has(row)), all: all + 1 });
  });
  return [...tallies]
    .map(
      ([system, { mapped, all }]) =>
        `${formatCount(mapped)} of ${formatCount(all)} ${system || 'plain'} keys`,
    )
    .join(', ');
}
