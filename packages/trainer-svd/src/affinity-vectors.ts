// The constants here were chosen on the tuning half of the queries in bench/benchmarks/quality.ts.

import { sumOf, type Corpus, type Graph, type Progress, type Random } from '@medvec/core';
import { apportionMentions } from '@medvec/graphs';
import { log, type Matrix, type Workspace } from '@medvec/kernels';
import { aboveChance } from './above-chance.js';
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

/** Each is the power to which a concept's total count is raised. */
const powers = {
  /** In sharing out a vote: a common concept would have been in the bag anyway. */
  appeal: -0.8,
  /** In how often a context is expected by chance. */
  chance: 0.75,
  /** In a concept's say over the directions that the factorisation keeps. */
  say: 0.2,
  /** In a companion's share of a concept's company. */
  company: -0.2,
};
/** Affinity grows in proportion up to about this many times chance, and as a logarithm beyond. */
const knee = 14;
/** The weight of a concept's company, where its own vector has 1. */
const pull = 2.2;
const singularValuePower = 0.6;

interface Watchers {
  signal: AbortSignal;
  progress: Progress;
}

/** Counts again, crediting each mention to the companions that best explain it. */
export async function recount(
  corpus: Corpus,
  graph: Graph,
  options: Watchers & { window: number },
): Promise<Graph> {
  const appeal = raised(rowSums(graph), powers.appeal);
  return aboveChance(await apportionMentions(corpus, graph, { appeal, ...options }));
}

/** The workspace that `affinityVectors` needs. */
export function affinityBytes(graph: Graph, dimensions: number): number {
  const size = graph.vocabulary.keys.length;
  return 4 * size * dimensions + 2 * associationBytes(graph) + svdBytes(size, dimensions);
}

/** Rows of unit length, which lie in the workspace. A concept with no company gets zeros. */
export async function affinityVectors(
  workspace: Workspace,
  graph: Graph,
  { dimensions, random, signal, progress }: Watchers & { dimensions: number; random: Random },
): Promise<Matrix> {
  const vectors = workspace.matrix(graph.vocabulary.keys.length, dimensions);
  const totals = rowSums(graph);
  const release = workspace.mark();
  const operator = await associationOperator(workspace, graph, await affinityOf(graph, totals, signal), {
    symmetric: false,
    signal,
  });
  const factors = await truncatedSvd(workspace, operator, { rank: dimensions, random, progress });
  vectors.data.set(weighByPower(factors, singularValuePower).data);
  release();
  spreadOnSphere(vectors);

  const own = workspace.matrix(vectors.rows, dimensions, vectors.data);
  const company = await associationMatrix(workspace, graph, await companyOf(graph, totals, signal), signal);
  await workspace.multiplySparse(vectors, company, own, { accumulate: true });
  spreadOnSphere(vectors);
  return vectors;
}

/** ln(1 + times chance / knee), with each row scaled so that its length is the concept's say. */
async function affinityOf(graph: Graph, totals: Float64Array, signal: AbortSignal): Promise<Association> {
  const chances = raised(totals, powers.chance);
  const scale = sumOf(chances) / knee;
  const unscaled: Association = (count, a, b) => log(1 + (count / totals[a]) * (scale / chances[b]));
  const squares = await sumByRow(graph, (count, a, b) => square(unscaled(count, a, b)), signal);
  const rowScales = raised(totals, powers.say).map((say, a) => say / Math.sqrt(squares[a]));
  return (count, a, b) => rowScales[a] * unscaled(count, a, b);
}

/** Each companion's weight, which grows as the count to the power of 3/4. A row adds up to `pull`. */
async function companyOf(graph: Graph, totals: Float64Array, signal: AbortSignal): Promise<Association> {
  const discounts = raised(totals, powers.company);
  const unscaled: Association = (count, _, b) => Math.sqrt(count * Math.sqrt(count)) * discounts[b];
  const sums = await sumByRow(graph, unscaled, signal);
  return (count, a, b) => (pull * unscaled(count, a, b)) / sums[a];
}

function square(value: number): number {
  return value * value;
}

/** Takes out what all concepts have in common, which would make every two look alike. */
function spreadOnSphere(vectors: Matrix): void {
  normaliseRows(vectors);
  centreRows(vectors);
  normaliseRows(vectors);
}
