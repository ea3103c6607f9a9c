import { pow, type SparseMatrix, type Workspace } from '@medvec/sdk/kernels';
import { forEachRow, raised, rowSums } from '../association.js';
import { constants } from './constants.js';
import type { EvidencedGraph } from './evidenced-graph.js';
import type { AffinityOptions } from './options.js';

/**
 * The weight with which each co-occurring concept's profile is added to a concept's own. Those of other systems put
 * a drug beside its disease. Those of its own system steady a rare concept, but would put a common drug among all
 * that is taken with it.
 */
export async function smoothingOf(
  workspace: Workspace,
  { graph, patients, bagSize = constants.usualBagSize }: EvidencedGraph,
  systems: number[][],
  { smoothingWeight, smoothingCountExponent: exponent, smoothingFrequencyExponent }: AffinityOptions,
  signal: AbortSignal,
): Promise<SparseMatrix> {
  const { counts, columns } = graph;
  const totals = rowSums(graph);
  const systemAt = new Uint32Array(totals.length);
  systems.forEach((rows, system) => rows.forEach((row) => (systemAt[row] = system)));
  const discounts = raised(totals, -smoothingFrequencyExponent);
  // Two concepts that make up a whole bag have more to do with each other than two among twenty.
  const closeness = pow(constants.usualBagSize / Math.max(bagSize, constants.leastBagSize), 2);
  const withinWeight = (a: number, share: number) => {
    const rarity = pow(Math.max(patients[a], constants.fewestPatients) / 100, -constants.rarityExponent);
    return (
      constants.withinWeight * rarity * pow(closeness, share) * pow(share, constants.withinShareExponent)
    );
  };

  const values = workspace.float32(counts.length);
  const [shares, sums] = [new Float64Array(systems.length), new Float64Array(systems.length)];
  await forEachRow(graph, signal, (a, start, end) => {
    shares.fill(0);
    sums.fill(0);
    for (let at = start; at < end; at++) {
      const b = columns[at];
      const share = counts[at] / totals[a];
      const weight = exponent === 1 ? share : pow(share, exponent);
      values[at] = (systemAt[b] === systemAt[a] ? Math.sqrt(weight) : weight) * discounts[b];
      shares[systemAt[b]] += share;
      sums[systemAt[b]] += values[at];
    }
    const scales = shares.map((share, system) => {
      if (!(sums[system] > 0)) return 0;
      const weight =
        system === systemAt[a] ? withinWeight(a, share) : pow(share, constants.acrossShareExponent);
      return (smoothingWeight * weight) / sums[system];
    });
    for (let at = start; at < end; at++) values[at] *= scales[systemAt[columns[at]]];
  });
  return { rowStarts: workspace.uint32(graph.rowStarts), columns: workspace.uint32(columns), values };
}
