import { systemOf, type Graph, type Progress, type Random, type RandomStreams } from '@medvec/sdk';
import { pow, rowsOf, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { addTo, dot, rowAt, scale, setLength } from '@medvec/sdk/unstable';
import { associationBytes, associationMatrix, raised, rowSums, sumByRow } from '../association.js';
import type { GraphOutline } from '../training-graph.js';
import { svdBytes, truncatedSvd, weighByPower, type Factors, type Operator } from '../truncated-svd.js';
import type { CodeBook } from './code-book.js';
import { constants } from './constants.js';
import { operatorBytes, operatorOf, valuesOf, type SparseRows } from '../sparse-rows.js';

interface Settings {
  dimensions: number;
  /** Of the graph's concepts. */
  reliability: Float64Array;
  random: RandomStreams;
  progress: Progress;
  signal: AbortSignal;
}

/** The workspace that `bookVectors` needs, its result included. */
export function bookBytes(features: SparseRows, graph: GraphOutline, dimensions: number): number {
  const rows = features.rowStarts.length - 1;
  const rank = Math.min(dimensions, features.width);
  const sketch = 4 * dimensions * (rows + features.width + rank);
  const context = associationBytes(graph) + 4 * dimensions * graph.vocabulary.keys.length;
  const factorising = Math.max(svdBytes(rows, rank, features.width), 4 * rows * rank + sketch + context);
  return 4 * rows * dimensions + operatorBytes(features) + factorising;
}

/** Rows of unit length whose products follow kinship. The graph's concepts are the first of the book's. */
export async function bookVectors(
  workspace: Workspace,
  { book, features, graph }: { book: CodeBook; features: SparseRows; graph: Graph },
  { dimensions, reliability, random, progress, signal }: Settings,
): Promise<Matrix> {
  const vectors = workspace.matrix(book.keys.length, dimensions);
  const release = workspace.mark();
  const weights = new Float32Array(book.keys.length);
  for (const rows of book.families)
    for (const row of rows) weights[row] = pow(rows.length, constants.familyExponent);
  const operator = operatorOf(workspace, features, weights);
  const rank = Math.min(dimensions, features.width);
  const factors = await truncatedSvd(workspace, operator, { rank, random: random('book'), progress });
  const remainders = await sketchRemainders(workspace, operator, factors, dimensions, random('sketch'));

  const caught = weights.map((weight, row) => {
    const projected = rowAt(factors.projected, row);
    return Math.min(1, dot(projected, projected) / (weight * weight));
  });
  const leading = weighByPower(factors, constants.singularValuePower);
  const shares = caught.map((share, row) => remainderShare(share, book.lineages[row].length > 0));
  for (let row = 0; row < vectors.rows; row++) {
    rowAt(vectors, row).set(rowAt(leading, row));
    setLength(rowAt(vectors, row), Math.sqrt(1 - shares[row]));
  }

  await addContexts(workspace, vectors, book, graph, reliability, signal);
  const identities = random('identities');
  for (let row = 0; row < vectors.rows; row++) {
    const [shared, remainder] = [valuesOf(features, row), rowAt(remainders, row)];
    // The features that a concept alone has would sketch to a random direction of its own.
    const alone = weights[row] * Math.sqrt(Math.max(0, 1 - dot(shared, shared)) / dimensions);
    for (let i = 0; i < dimensions; i++) remainder[i] += identities.uint32() & 1 ? alone : -alone;
    setLength(remainder, Math.sqrt(shares[row]));
    addTo(rowAt(vectors, row), 1, remainder);
    setLength(rowAt(vectors, row), 1);
  }
  release();
  return vectors;
}

/**
 * A random projection of what the factors leave out. A book has far more families than there are factors, and
 * this keeps the members of each of the others together, and apart from the rest.
 */
async function sketchRemainders(
  workspace: Workspace,
  { matrix, transpose }: Operator,
  { projected, singularValues }: Factors,
  dimensions: number,
  random: Random,
): Promise<Matrix> {
  const signs = workspace.matrix(transpose.rowStarts.length - 1, dimensions);
  const entry = 1 / Math.sqrt(dimensions);
  for (let i = 0; i < signs.data.length; i++) signs.data[i] = random.uint32() & 1 ? entry : -entry;
  const sketch = workspace.matrix(projected.rows, dimensions);
  await workspace.multiplySparse(sketch, matrix, signs);

  const along = workspace.matrix(projected.columns, dimensions);
  await workspace.multiply(along, projected, sketch, { transposeA: true });
  singularValues.forEach((value, factor) =>
    scale(rowAt(along, factor), value > 1e-3 * singularValues[0] ? 1 / (value * value) : 0),
  );
  await workspace.multiply(sketch, projected, along, { accumulate: true, scale: -1 });
  return sketch;
}

/** A sketch is noisy, so where the factors have caught a concept's ancestors they speak for nearly all of it. */
function remainderShare(caught: number, isPlaced: boolean): number {
  if (!isPlaced) return 1 - caught;
  const missed = constants.remainderWeight * pow(1 - caught, constants.remainderExponent);
  return missed / (missed + caught);
}

/** Draws each concept to the codes of other systems that it occurs with, as a drug to its diseases. */
async function addContexts(
  workspace: Workspace,
  vectors: Matrix,
  { keys, lineages }: CodeBook,
  graph: Graph,
  reliability: Float64Array,
  signal: AbortSignal,
): Promise<void> {
  const recorded = rowsOf(vectors, 0, graph.vocabulary.keys.length);
  const systems = keys.slice(0, recorded.rows).map(systemOf);
  const discounts = raised(rowSums(graph), constants.contextExponent);
  const strength = (count: number, a: number, b: number) =>
    systems[a] === systems[b] ? 0 : Math.sqrt(count * Math.sqrt(count)) * discounts[b];
  const sums = await sumByRow(graph, strength, signal);
  const share = (count: number, a: number, b: number) => {
    if (sums[a] === 0 || lineages[b].length === 0) return 0;
    const weight = lineages[a].length > 0 ? constants.contextOfPlaced : constants.contextOfUnplaced;
    return (weight * reliability[a] * reliability[b] * strength(count, a, b)) / sums[a];
  };
  const before = workspace.matrix(recorded.rows, recorded.columns, recorded.data);
  const contexts = await associationMatrix(workspace, graph, share, signal);
  await workspace.multiplySparse(recorded, contexts, before, { accumulate: true });
}
