import { remember, sumOf, type Graph, type Log } from '@medvec/core';
import { combineGraphs } from '../combine-graphs.js';
import { profileOf, type Profile } from './profile.js';
import { unlikeness } from './unlikeness.js';

// These were chosen on the tuning half of the queries in bench/benchmarks/merging.ts.
/** Parts and years of one survey stay below 0.05, and hospital stays against office visits pass 0.15. */
const mostUnlikeness = 0.1;
/** With this many mentions of a concept, a source has half the weight in it that it can have. */
const saturation = 20;
const scalingRounds = 3;
const mostBridgeWeight = 16;

/** `graph` is called at most twice, and only one part is held at a time. */
export interface Part {
  graph: () => Promise<Graph>;
  weight: number;
}

/**
 * Several sources' counts as one graph. Alike sources are added, so the parts of a data set make the whole. Unlike
 * ones share each concept about equally, whatever their sizes. Each is then multiplied by its weight.
 */
export async function mergeGraphs(
  parts: readonly Part[],
  { signal, log }: { signal?: AbortSignal; log?: Log } = {},
): Promise<Graph> {
  if (parts.length === 1) return parts[0].graph();
  const add = async (sum: Graph | undefined, graph: Graph) =>
    sum
      ? combineGraphs(
          [sum, graph].map((own) => ({ graph: own, weight: 1 })),
          { signal },
        )
      : graph;

  const profiles: Profile[] = [];
  let sum: Graph | undefined;
  let areUnlike = false;
  for (const part of parts) {
    const graph = await part.graph();
    profiles.push(profileOf(graph));
    areUnlike ||= sum !== undefined && unlikeness(graph, sum) > mostUnlikeness;
    sum = areUnlike ? undefined : await add(sum, graph);
  }
  const totals = areUnlike ? evenTotals(profiles) : profiles.map((profile) => profile.totals);
  const bridgeWeight = bridgeWeights(profiles, totals);
  const hasBridges = profiles.some(({ partners }) =>
    [...partners].some(([system, others]) => [...others].some((other) => bridgeWeight(system, other) > 1)),
  );
  if (areUnlike)
    log?.info('The sources pair their concepts differently, so they are balanced instead of added.');
  else if (!hasBridges && parts.every(({ weight }) => weight === 1)) return sum!;

  sum = undefined;
  for (const [index, { graph: read, weight }] of parts.entries()) {
    const graph = await read();
    const scales = areUnlike ? scalesFor(graph, totals[index]) : totals[index].map(() => 1);
    sum = await add(
      sum,
      rescaled(graph, profiles[index], scales, (a, b) => weight * bridgeWeight(a, b)),
    );
  }
  return sum!;
}

/** Each concept's total over all sources, shared out among them by how well each has seen it. */
function evenTotals(profiles: Profile[]): Float64Array[] {
  const evidence = profiles.map(({ vocabulary, totals }) =>
    totals.map((total, id) => {
      const mentions = vocabulary.counts[id] || total;
      return total > 0 ? mentions / (mentions + saturation) : 0;
    }),
  );
  const pooled = new Map<string, { total: number; evidence: number }>();
  profiles.forEach(({ vocabulary, totals }, part) => {
    vocabulary.keys.forEach((key, id) => {
      const sums = remember(pooled, key, () => ({ total: 0, evidence: 0 }));
      sums.total += totals[id];
      sums.evidence += evidence[part][id];
    });
  });
  return profiles.map(({ vocabulary }, part) =>
    evidence[part].map((own, id) => {
      const sums = pooled.get(vocabulary.keys[id])!;
      return own > 0 ? (sums.total * own) / sums.evidence : 0;
    }),
  );
}

/** Symmetric Sinkhorn scaling: with each count times the scales of its two concepts, rows come near these totals. */
function scalesFor({ rowStarts, columns, counts }: Graph, totals: Float64Array): Float64Array {
  let scales = totals.map(() => 1);
  for (let round = 0; round < scalingRounds; round++) {
    const before = scales;
    scales = before.map((scale, row) => {
      let sum = 0;
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) sum += counts[at] * before[columns[at]];
      return sum > 0 ? Math.sqrt((scale * totals[row]) / sum) : 1;
    });
  }
  return scales;
}

/**
 * A source with no drugs has not seen that diagnoses go without them. So the pairs between two systems are weighted
 * up by the inverse of the share of either system's own pairs that lies in the sources that record both.
 */
function bridgeWeights(profiles: Profile[], totals: Float64Array[]): (a: string, b: string) => number {
  const ownPairs = profiles.map(({ systems, systemIds, withinSystem, totals: before }, part) => {
    const sums = new Float64Array(systems.length);
    systemIds.forEach(
      (system, id) =>
        (sums[system] += withinSystem[id] && (withinSystem[id] * totals[part][id]) / before[id]),
    );
    return new Map(systems.map((system, id) => [system, sums[id]]));
  });
  const inverseShare = (system: string, other: string) => {
    const masses = ownPairs.map((own) => own.get(system) ?? 0);
    const recorded = masses.filter((_, part) => profiles[part].partners.get(system)?.has(other));
    return sumOf(masses) > 0 ? sumOf(masses) / sumOf(recorded) : 1;
  };
  return (a, b) =>
    a === b ? 1 : Math.min(mostBridgeWeight, Math.max(inverseShare(a, b), inverseShare(b, a)));
}

function rescaled(
  graph: Graph,
  { systems, systemIds }: Profile,
  scales: Float64Array,
  weightOf: (system: string, other: string) => number,
): Graph {
  const { rowStarts, columns } = graph;
  const counts = graph.counts.slice();
  const weights = new Float64Array(systems.length);
  const weighedFor = new Int32Array(systems.length).fill(-1);
  systemIds.forEach((own, row) => {
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
      const other = systemIds[columns[at]];
      if (weighedFor[other] !== own)
        [weights[other], weighedFor[other]] = [weightOf(systems[own], systems[other]), own];
      counts[at] *= scales[row] * scales[columns[at]] * weights[other];
    }
  });
  return { ...graph, counts };
}
