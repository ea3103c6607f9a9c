import { rowsOf, type Matrix } from '@medvec/sdk/kernels';
import { unitRows } from '@medvec/sdk/unstable';
import type { Links } from '../../learning/kernel-machine.js';
import type { ModelServices } from '../../services.js';

/** A vector x becomes `matrix · (x − centre)`, at unit length. */
export interface Projection {
  centre: Float32Array;
  matrix: Float32Array;
}

/** The identity is added to the covariance at this many times its mean variance. */
const shrinkage = 2;
/** For each dimension. With fewer texts that share a concept, the covariance is mostly noise. */
const fewestSynonyms = 1;
const blockRows = 1024;

/**
 * Within-class covariance normalisation. It shrinks the directions in which the texts of one concept differ, such
 * as how severe a complaint is, so that those which tell concepts apart count for more.
 */
export async function learnProjection(
  vectors: Matrix,
  links: Links[],
  services: ModelServices,
): Promise<Projection | undefined> {
  const size = vectors.columns;
  const textsOf = new Map<number, Set<number>>();
  for (const { texts, classes } of links)
    classes.forEach((concept, link) =>
      textsOf.set(concept, (textsOf.get(concept) ?? new Set<number>()).add(texts[link])),
    );
  const groups = [...textsOf.values()].filter((texts) => texts.size > 1).map((texts) => [...texts]);
  if (groups.reduce((sum, { length }) => sum + length - 1, 0) < fewestSynonyms * size) return undefined;

  const meanOf = (texts: number[]) => {
    const mean = new Float32Array(size);
    for (const text of texts)
      for (let at = 0; at < size; at++) mean[at] += vectors.data[text * size + at] / texts.length;
    return mean;
  };
  const workspace = services.lastingWorkspace(4 * size * (size + blockRows));
  const [scatter, block] = [workspace.matrix(size, size), workspace.matrix(blockRows, size)];
  let filled = 0;
  const flush = () => {
    const rows = rowsOf(block, 0, filled);
    workspace.multiplySync(scatter, rows, rows, { transposeA: true, accumulate: true });
    filled = 0;
  };
  await services.each('Learning a projection', groups, (texts) => {
    const mean = meanOf(texts);
    for (const text of texts) {
      if (filled === blockRows) flush();
      for (let at = 0; at < size; at++)
        block.data[filled * size + at] = vectors.data[text * size + at] - mean[at];
      filled++;
    }
  });
  flush();

  const covariance = Float64Array.from(scatter.data);
  let trace = 0;
  for (let at = 0; at < size; at++) trace += covariance[at * (size + 1)];
  if (!(trace > 0)) return undefined;
  for (let at = 0; at < size; at++) covariance[at * (size + 1)] += (shrinkage * trace) / size;
  return { centre: meanOf(groups.flat()), matrix: Float32Array.from(inverseCholesky(covariance, size)) };
}

/** L⁻¹, where L is lower triangular and L·Lᵀ is the matrix, which it overwrites. */
export function inverseCholesky(matrix: Float64Array, size: number): Float64Array {
  const inverse = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    const start = row * size;
    for (let column = 0; column <= row; column++) {
      let rest = matrix[start + column];
      for (let at = 0; at < column; at++) rest -= matrix[start + at] * matrix[column * size + at];
      matrix[start + column] = column === row ? Math.sqrt(rest) : rest / matrix[column * (size + 1)];
    }
    const scale = (inverse[start + row] = 1 / matrix[start + row]);
    for (let above = 0; above < row; above++) {
      const factor = scale * matrix[start + above];
      for (let at = 0; at <= above; at++) inverse[start + at] -= factor * inverse[above * size + at];
    }
  }
  return inverse;
}

/** Gives the function that projects rows of vectors, in place. */
export function projector(
  { centre, matrix }: Projection,
  services: ModelServices,
): (vectors: Float32Array) => void {
  const size = centre.length;
  const workspace = services.lastingWorkspace(4 * size * (size + 2 * blockRows));
  const weights = workspace.matrix(size, size, matrix);
  const blocks = [workspace.matrix(blockRows, size), workspace.matrix(blockRows, size)];
  return (vectors) => {
    for (let start = 0; start < vectors.length; start += blockRows * size) {
      const part = vectors.subarray(start, start + blockRows * size);
      const [input, output] = blocks.map((block) => rowsOf(block, 0, part.length / size));
      for (let at = 0; at < part.length; at++) input.data[at] = part[at] - centre[at % size];
      workspace.multiplySync(output, input, weights, { transposeB: true });
      unitRows(output);
      part.set(output.data);
    }
  };
}
