import { addTo, dot } from '@medvec/core';
import { scale } from './rows.js';

type Floats = Float32Array | Float64Array;

/** A symmetric, positive definite matrix, known by its products. */
export interface LinearSystem<Vector extends Floats> {
  /** It may give the same buffer every time. */
  times(vector: Vector): Vector | Promise<Vector>;
  /** To precondition by. */
  diagonal?: Vector;
}

export interface SolverSettings<Vector> {
  steps: number;
  /** It stops when the residual's squared length has shrunk to this share. */
  tolerance: number;
  /** Zeros to work in, where a kernel must read them from its workspace. `times` is always given `direction`. */
  solution?: Vector;
  direction?: Vector;
}

/** The vector whose product with the matrix is `target`. */
export async function conjugateGradient<Vector extends Floats>(
  system: LinearSystem<Vector>,
  target: Vector,
  settings: SolverSettings<Vector>,
): Promise<Vector> {
  const zeros = () => target.slice().fill(0) as Vector;
  const { steps, tolerance, solution = zeros(), direction = zeros() } = settings;
  const { diagonal } = system;
  const residual = target.slice();
  const preconditioned = diagonal ? zeros() : residual;
  let [first, previous] = [0, Infinity];
  for (let step = 0; step < steps; step++) {
    if (diagonal)
      for (let at = 0; at < residual.length; at++) preconditioned[at] = residual[at] / diagonal[at];
    const size = dot(residual, preconditioned);
    first ||= size;
    if (size <= tolerance * first) break;
    scale(direction, size / previous);
    addTo(direction, 1, preconditioned);
    const image = await system.times(direction);
    const length = size / dot(direction, image);
    addTo(solution, length, direction);
    addTo(residual, -length, image);
    previous = size;
  }
  return solution;
}
