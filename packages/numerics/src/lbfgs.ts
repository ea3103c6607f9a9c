import { addTo, dot } from '@medvec/core';

/** Gives the loss at a point, and writes its gradient. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number | Promise<number>;

interface Step {
  move: Float64Array;
  gradientChange: Float64Array;
  curvature: number;
}

const remembered = 10;
const mostHalvings = 25;
const sufficientDecrease = 1e-4;
const negligibleGain = 1e-7;

/** Minimises a smooth convex function by limited-memory BFGS, with a backtracking line search. */
export async function minimise(
  objective: Objective,
  start: Float64Array,
  iterations: number,
  onIteration?: (done: number) => void,
): Promise<Float64Array> {
  const evaluate = async (point: Float64Array) => {
    const gradient = new Float64Array(point.length);
    return { point, gradient, loss: await objective(point, gradient) };
  };
  const history: Step[] = [];
  let here = await evaluate(start);
  for (let iteration = 1; iteration <= iterations; iteration++) {
    const uphill = newtonStep(here.gradient, history);
    const slope = dot(uphill, here.gradient);
    if (!(slope > 0)) break;

    let next: typeof here | undefined;
    for (let halvings = 0, length = 1; !next && halvings < mostHalvings; halvings++, length /= 2) {
      const trial = await evaluate(addTo(here.point.slice(), -length, uphill));
      if (trial.loss <= here.loss - sufficientDecrease * length * slope) next = trial;
    }
    if (!next) break;

    const move = addTo(next.point.slice(), -1, here.point);
    const gradientChange = addTo(next.gradient.slice(), -1, here.gradient);
    const curvature = dot(move, gradientChange);
    if (curvature > 0) history.push({ move, gradientChange, curvature });
    if (history.length > remembered) history.shift();

    const gain = here.loss - next.loss;
    here = next;
    onIteration?.(iteration);
    if (gain <= negligibleGain * Math.abs(here.loss)) break;
  }
  return here.point;
}

/** The gradient times an estimate of the inverse Hessian, by the two-loop recursion. */
function newtonStep(gradient: Float64Array, history: Step[]): Float64Array {
  const step = gradient.slice();
  const shares = history.toReversed().map(({ move, gradientChange, curvature }) => {
    const share = dot(move, step) / curvature;
    addTo(step, -share, gradientChange);
    return share;
  });
  const last = history.at(-1);
  const scale = last
    ? last.curvature / dot(last.gradientChange, last.gradientChange)
    : 1 / Math.sqrt(dot(gradient, gradient));
  for (let at = 0; at < step.length; at++) step[at] *= scale;
  for (const { move, gradientChange, curvature } of history) {
    addTo(step, shares.pop()! - dot(gradientChange, step) / curvature, move);
  }
  return step;
}
