import { sumOf, type Corpus, type Graph, type Progress, type Random, type Services } from '@medvec/sdk';
import { apportionMentions } from '@medvec/sdk/graphs';
import { log, pow, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { aboveChance } from './above-chance.js';
import type { AffinityOptions } from './affinity-options.js';
import {
  associationBytes,
  associationMatrix,
  associationOperator,
  sumByRow,
  raised,
  rowSums,
  type Association,
} from './association.js';
import { centreRows, normaliseRows } from './rows.js';
import { svdBytes, truncatedSvd, weighByPower } from './truncated-svd.js';

type Settings = AffinityOptions & { signal: AbortSignal; progress: Progress };

/** Counts again, crediting each mention to the co-occurring concepts that best explain it. */
export async function recount(
  corpus: Corpus,
  graph: Graph,
  { frequencyExponent, window, kernels, signal, progress }: Settings & Pick<Services, 'kernels'>,
): Promise<Graph> {
  // A common concept would have been in the bag anyway.
  const priors = raised(rowSums(graph), -frequencyExponent);
  return aboveChance(await apportionMentions(corpus, graph, { priors, window, kernels, signal, progress }));
}

/** The workspace that `affinityVectors` needs. */
export function affinityBytes(graph: Graph, dimensions: number): number {
  const size = graph.vocabulary.keys.length;
  return 4 * size * dimensions + 2 * associationBytes(graph) + svdBytes(size, dimensions);
}

/** Rows of unit length, which lie in the workspace. A concept with no pair gets zeros. */
export async function affinityVectors(
  workspace: Workspace,
  graph: Graph,
  settings: Settings & { dimensions: number; random: Random },
): Promise<Matrix> {
  const { dimensions, power, random, signal, progress } = settings;
  const vectors = workspace.matrix(graph.vocabulary.keys.length, dimensions);
  const totals = rowSums(graph);
  const release = workspace.mark();
  const operator = await associationOperator(workspace, graph, await affinityOf(graph, totals, settings), {
    symmetric: false,
    signal,
  });
  const factors = await truncatedSvd(workspace, operator, { rank: dimensions, random, progress });
  vectors.data.set(weighByPower(factors, power).data);
  release();
  centreAndNormalise(vectors);

  const own = workspace.matrix(vectors.rows, dimensions, vectors.data);
  const smoothing = await associationMatrix(
    workspace,
    graph,
    await smoothingOf(graph, totals, settings),
    signal,
  );
  await workspace.multiplySparse(vectors, smoothing, own, { accumulate: true });
  centreAndNormalise(vectors);
  return vectors;
}

/** ln(1 + times chance / saturation), with each row scaled so that its length is the row weight. */
async function affinityOf(graph: Graph, totals: Float64Array, settings: Settings): Promise<Association> {
  const chances = raised(totals, settings.contextSmoothing);
  const scale = sumOf(chances) / settings.saturation;
  const unscaled: Association = (count, a, b) => log(1 + (count / totals[a]) * (scale / chances[b]));
  const squares = await sumByRow(graph, (count, a, b) => square(unscaled(count, a, b)), settings.signal);
  const scales = raised(totals, settings.rowWeightExponent).map(
    (weight, a) => weight / Math.sqrt(squares[a]),
  );
  return (count, a, b) => scales[a] * unscaled(count, a, b);
}

/** The weight of each co-occurring concept. A row adds up to `smoothingWeight`. */
async function smoothingOf(graph: Graph, totals: Float64Array, settings: Settings): Promise<Association> {
  const { smoothingWeight, smoothingCountExponent: exponent, signal } = settings;
  const discounts = raised(totals, -settings.smoothingFrequencyExponent);
  // Two square roots are much faster than a power.
  const unscaled: Association = (count, _, b) =>
    (exponent === 0.75 ? Math.sqrt(count * Math.sqrt(count)) : pow(count, exponent)) * discounts[b];
  const sums = await sumByRow(graph, unscaled, signal);
  return (count, a, b) => (smoothingWeight * unscaled(count, a, b)) / sums[a];
}

const square = (value: number) => value * value;

/** Takes out what all concepts have in common, which would make every two look alike. */
function centreAndNormalise(vectors: Matrix): void {
  normaliseRows(vectors);
  centreRows(vectors);
  normaliseRows(vectors);
}
