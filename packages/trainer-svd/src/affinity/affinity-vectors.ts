import type { Graph, Services } from '@medvec/sdk';
import { asMatrix, pow, type Matrix, type SparseMatrix, type Workspace } from '@medvec/sdk/kernels';
import { dot, rowAt, setLength, sumOf, unitRows } from '@medvec/sdk/unstable';
import { associationBytes, forEachRow, raised, rowSums } from '../association.js';
import { centreRows } from '../rows.js';
import { operatorBytes, transposeOf } from '../sparse-rows.js';
import type { GraphOutline } from '../training-graph.js';
import { roughShifts, svdBytes, truncatedSvd, weighByPower } from '../truncated-svd.js';
import { blocksOf, systemsOf, type Block } from './blocks.js';
import { constants } from './constants.js';
import { reliabilityOf } from './evidence.js';
import type { EvidencedGraph } from './evidenced-graph.js';
import type { AffinityOptions } from './options.js';
import { smoothingOf } from './smoothing.js';

/** The workspace that `affinityVectors` needs. */
export function affinityBytes(graph: GraphOutline, rank: number): number {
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
    const contextWeights = await specificities(workspace, graph, totals, signal);
    for (const [index, block] of blocks.entries()) {
      const release = workspace.mark();
      const matrix = await affinitiesOf(workspace, graph, block, { totals, contextWeights }, options, signal);
      const factors = await truncatedSvd(
        workspace,
        { matrix, transpose: transposeOf(workspace, matrix, keys.length) },
        {
          rank: block.rank,
          random: random('basis', index),
          shifts: roughShifts,
          progress,
        },
      );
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
async function specificities(workspace: Workspace, graph: Graph, totals: Float64Array, signal: AbortSignal) {
  const { columns, counts } = graph;
  const total = sumOf(totals);
  const rarities = totals.map((own) => total / own);
  const weights = new Float64Array(totals.length);
  const release = workspace.mark();
  const room = workspace.float32(totals.length);
  await forEachRow(graph, signal, (a, start, end) => {
    const ratios = room.subarray(0, end - start);
    const share = 1 / totals[a];
    for (let at = start; at < end; at++) ratios[at - start] = counts[at] * share * rarities[columns[at]];
    workspace.log(ratios);
    const divergence = end > start ? share * dot(counts.subarray(start, end), ratios) : 0;
    weights[a] = pow(Math.max(divergence, 0.1), constants.specificityExponent);
  });
  release();
  return weights;
}

/** The block's rows of ln(1 + times chance / saturation), each scaled so that its length is the row weight. */
async function affinitiesOf(
  workspace: Workspace,
  graph: Graph,
  { rows }: Block,
  { totals, contextWeights }: Record<'totals' | 'contextWeights', Float64Array>,
  { contextSmoothing, saturation, rowWeightExponent }: AffinityOptions,
  signal: AbortSignal,
): Promise<SparseMatrix> {
  const chances = raised(totals, contextSmoothing);
  const scale = sumOf(chances) / saturation;
  const surprises = chances.map((chance) => scale / chance);
  const rowStarts = workspace.uint32(rows.length + 1);
  rows.forEach(
    (a, place) => (rowStarts[place + 1] = rowStarts[place] + graph.rowStarts[a + 1] - graph.rowStarts[a]),
  );
  const [columns, values] = [
    workspace.uint32(rowStarts[rows.length]),
    workspace.float32(rowStarts[rows.length]),
  ];
  await forEachRow({ rowStarts }, signal, (place, start, end) => {
    const a = rows[place];
    const { columns: contexts, counts } = graph;
    const share = 1 / totals[a];
    for (let to = start, from = graph.rowStarts[a]; to < end; to++, from++)
      values[to] = 1 + counts[from] * share * surprises[(columns[to] = contexts[from])];
    const row = values.subarray(start, end);
    workspace.log(row);
    for (let at = start; at < end; at++) values[at] *= contextWeights[columns[at]];
    setLength(row, pow(totals[a], rowWeightExponent));
  });
  return { rowStarts, columns, values };
}
