import type { Graph, Services } from '@medvec/sdk';
import { asMatrix, log, pow, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { rowAt, setLength, sumOf, unitRows } from '@medvec/sdk/unstable';
import { associationBytes, forEachRow, raised, rowSums, sumByRow } from '../association.js';
import { centreRows } from '../rows.js';
import { operatorBytes, operatorOf, type SparseRows } from '../sparse-rows.js';
import { roughShifts, svdBytes, truncatedSvd, weighByPower } from '../truncated-svd.js';
import { blocksOf, systemsOf, type Block } from './blocks.js';
import { constants } from './constants.js';
import { reliabilityOf } from './evidence.js';
import type { EvidencedGraph } from './evidenced-graph.js';
import type { AffinityOptions } from './options.js';
import { smoothingOf } from './smoothing.js';

/** The workspace that `affinityVectors` needs. */
export function affinityBytes(graph: Graph, rank: number): number {
  const size = graph.vocabulary.keys.length;
  const factorising = operatorBytes({ ...graph, width: size }) + svdBytes(size, rank);
  return 4 * size * rank + Math.max(factorising, 4 * size * rank + associationBytes(graph));
}

/** Where the records point for each concept, however faintly: a row of unit length, or zeros if it has no pair. */
export async function affinityVectors(
  evidenced: EvidencedGraph,
  rank: number,
  options: AffinityOptions,
  { kernels, random, signal, progress }: Pick<Services, 'kernels' | 'random' | 'signal' | 'progress'>,
): Promise<Matrix> {
  const { graph } = evidenced;
  const { keys } = graph.vocabulary;
  if (!evidenced.isSupported.includes(1))
    return asMatrix(new Float32Array(keys.length * rank), keys.length, rank);
  const systems = systemsOf(keys);
  const blocks = blocksOf(systems, reliabilityOf(evidenced), rank);
  const totals = rowSums(graph);
  const learn = async (workspace: Workspace) => {
    const profiles = workspace.matrix(keys.length, rank);
    const contextWeights = await specificities(graph, totals, signal);
    for (const [index, block] of blocks.entries()) {
      const release = workspace.mark();
      const affinities = await affinitiesOf(graph, block, { totals, contextWeights }, options, signal);
      const factors = await truncatedSvd(workspace, operatorOf(workspace, affinities), {
        rank: block.rank,
        random: random('basis', index),
        shifts: roughShifts,
        progress,
      });
      const own = unitRows(weighByPower(factors, options.power));
      // What all concepts have in common would make every two look alike.
      unitRows(centreRows(own));
      block.rows.forEach((row, place) => rowAt(profiles, row).set(rowAt(own, place), block.firstColumn));
      release();
    }

    const vectors = workspace.matrix(keys.length, rank, profiles.data);
    const smoothing = await smoothingOf(workspace, evidenced, systems, options, signal);
    await workspace.multiplySparse(vectors, smoothing, profiles, { accumulate: true });
    return asMatrix(unitRows(vectors).data.slice(), keys.length, rank);
  };
  return kernels.withWorkspace(affinityBytes(graph, rank), learn, 'Raise minPatients or lower dimensions.');
}

/** A context says more the further its company is from everyone's, by Kullback and Leibler's divergence. */
async function specificities(graph: Graph, totals: Float64Array, signal: AbortSignal): Promise<Float64Array> {
  const total = sumOf(totals);
  const term = (count: number, a: number, b: number) =>
    (count / totals[a]) * log((count / totals[a]) * (total / totals[b]));
  const divergences = await sumByRow(graph, term, signal);
  return divergences.map((own) => pow(Math.max(own, 0.1), constants.specificityExponent));
}

/** The block's rows of ln(1 + times chance / saturation), each scaled so that its length is the row weight. */
async function affinitiesOf(
  graph: Graph,
  { rows }: Block,
  { totals, contextWeights }: Record<'totals' | 'contextWeights', Float64Array>,
  { contextSmoothing, saturation, rowWeightExponent }: AffinityOptions,
  signal: AbortSignal,
): Promise<SparseRows> {
  const chances = raised(totals, contextSmoothing);
  const scale = sumOf(chances) / saturation;
  const rowStarts = new Uint32Array(rows.length + 1);
  rows.forEach(
    (a, place) => (rowStarts[place + 1] = rowStarts[place] + graph.rowStarts[a + 1] - graph.rowStarts[a]),
  );
  const [columns, values] = [
    new Uint32Array(rowStarts[rows.length]),
    new Float32Array(rowStarts[rows.length]),
  ];
  await forEachRow({ rowStarts }, signal, (place, start, end) => {
    const a = rows[place];
    for (let to = start, from = graph.rowStarts[a]; to < end; to++, from++) {
      const b = (columns[to] = graph.columns[from]);
      values[to] = contextWeights[b] * log(1 + (graph.counts[from] / totals[a]) * (scale / chances[b]));
    }
    setLength(values.subarray(start, end), pow(totals[a], rowWeightExponent));
  });
  return { rowStarts, columns, values, width: totals.length };
}
