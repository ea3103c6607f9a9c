import { systemOf } from '@medvec/codes';
import { indexKeys, type Graph, type Vocabulary } from '@medvec/core';

/** What merging must know of a graph while it holds another. */
export interface Profile {
  vocabulary: Vocabulary;
  systems: string[];
  /** Each concept's place in `systems`. */
  systemIds: Uint32Array;
  /** Each concept's sum of counts, and the part of it that is with its own system. */
  totals: Float64Array;
  withinSystem: Float64Array;
  /** For each system, the others that it has a pair with. */
  partners: Map<string, Set<string>>;
}

export function profileOf({ vocabulary, rowStarts, columns, counts }: Graph): Profile {
  const systems = [...new Set(vocabulary.keys.map(systemOf))];
  const idOf = indexKeys(systems);
  const systemIds = Uint32Array.from(vocabulary.keys, (key) => idOf.get(systemOf(key))!);
  const [totals, withinSystem] = [0, 1].map(() => new Float64Array(systemIds.length));
  const partners = new Map(systems.map((system) => [system, new Set<string>()]));
  const lastMetBy = new Int32Array(systems.length).fill(-1);
  systemIds.forEach((own, row) => {
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
      const other = systemIds[columns[at]];
      totals[row] += counts[at];
      if (other === own) withinSystem[row] += counts[at];
      else if (lastMetBy[other] !== own) partners.get(systems[own])!.add(systems[other]);
      lastMetBy[other] = own;
    }
  });
  return { vocabulary, systems, systemIds, totals, withinSystem, partners };
}
