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
      const trial = await evaluate(addScaled(here.point.slice(), uphill, -length));
      if (trial.loss <= here.loss - sufficientDecrease * length * slope) next = trial;
    }
    if (!next) break;

    const move = addScaled(next.point.slice(), here.point, -1);
    const gradientChange = addScaled(next.gradient.slice(), here.gradient, -1);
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
    addScaled(step, gradientChange, -share);
    return share;
  });
  const last = history.at(-1);
  const scale = last
    ? last.curvature / dot(last.gradientChange, last.gradientChange)
    : 1 / Math.sqrt(dot(gradient, gradient));
  for (let at = 0; at < step.length; at++) step[at] *= scale;
  for (const { move, gradientChange, curvature } of history) {
    addScaled(step, move, shares.pop()! - dot(gradientChange, step) / curvature);
  }
  return step;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

function addScaled(target: Float64Array, values: Float64Array, scale: number): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] += scale * values[at];
  return target;
}
