import { addTo, dot } from '@medvec/core';
import { exp, log } from '@medvec/kernels';
import { conjugateGradient, type LinearSystem } from './conjugate-gradient.js';
import type { Design } from './design.js';

/** Some rows of a design, and the outcome, 0 or 1, of each of its rows. */
export interface LogisticData {
  design: Design;
  outcomes: Uint8Array;
  rows: Uint32Array;
}

export interface LogisticSettings {
  /** One for each part of the design. */
  penalties: readonly number[];
  start?: Float64Array;
  /** A step that gains less than this share of the loss is the last. What is then left to gain is far less. */
  tolerance?: number;
}

const most = { steps: 40, halvings: 20 };
/** Each step is solved for only until its residual has shrunk about sevenfold. */
const roughly = { steps: 30, tolerance: 0.02 };
/** The Hessian is estimated from about this many rows, drawn in proportion to their curvature. */
const hessianRows = 8_000;
const leastCurvature = 0.04;
const sampling = { from: 20_000, oneIn: 6 };
/** Keeps the intercept finite where the rows are all of one class. */
const interceptPenalty = 1e-3;

/**
 * Minimises the summed log loss plus `penalty · |w|² / 2` for each part, by Newton's method with conjugate
 * gradients. The last weight is the intercept.
 */
export async function fitLogistic(data: LogisticData, settings: LogisticSettings): Promise<Float64Array> {
  const { design, rows } = data;
  const { tolerance = 3e-3 } = settings;
  const penalties = new Float64Array(design.width).fill(interceptPenalty);
  settings.penalties.forEach((penalty, part) => design.shareOf(penalties, part).fill(penalty));
  const pointAt = (weights: Float64Array, margins: Float64Array) => {
    const { loss, errors } = lossAt(data, margins);
    const pull = new Float64Array(weights.length);
    for (let at = 0; at < pull.length; at++) pull[at] = -penalties[at] * weights[at];
    return { weights, margins, errors, pull, loss: loss - dot(pull, weights) / 2 };
  };
  const start = settings.start ?? (await firstGuess(data, settings));
  let point = pointAt(start, await design.times(rows, start));

  for (let iteration = 0; iteration < most.steps; iteration++) {
    const { weights, margins, errors, pull: descent, loss } = point;
    await design.addSum(descent, rows, errors);
    const step = await conjugateGradient(await hessianAt(data, errors, penalties), descent, roughly);
    const gain = dot(step, descent);
    if (!(gain > 0)) break;

    const shifts = await design.times(rows, step);
    for (let halvings = 0, length = 1; halvings < most.halvings; halvings++, length /= 2) {
      const trial = pointAt(addTo(weights.slice(), length, step), addTo(margins.slice(), length, shifts));
      if (trial.loss > loss - 0.01 * length * gain) continue;
      point = trial;
      break;
    }
    if (point.weights === weights || gain / 2 < tolerance * loss) break;
  }
  return point.weights;
}

export async function logLoss(data: LogisticData, weights: Float64Array): Promise<number> {
  return lossAt(data, await data.design.times(data.rows, weights)).loss;
}

/** The summed log loss of these log odds, and each row's outcome less its probability. */
function lossAt({ outcomes, rows }: LogisticData, margins: Float64Array) {
  const errors = new Float64Array(rows.length);
  let [loss, product] = [0, 1];
  for (let place = 0; place < rows.length; place++) {
    const sign = 2 * outcomes[rows[place]] - 1;
    const against = -sign * margins[place];
    const odds = exp(-Math.abs(against));
    errors[place] = (sign * (against > 0 ? 1 : odds)) / (1 + odds);
    loss += Math.max(against, 0);
    // No factor is above 2, so one logarithm serves hundreds of rows.
    if ((product *= 1 + odds) < 1e100) continue;
    loss += log(product);
    product = 1;
  }
  return { loss: loss + log(product), errors };
}

/** The first steps need few rows, so a large fit takes them on a sample. */
async function firstGuess(data: LogisticData, { penalties }: LogisticSettings): Promise<Float64Array> {
  const { design, outcomes, rows } = data;
  if (rows.length > sampling.from)
    return fitLogistic(
      { ...data, rows: rows.filter((_, place) => place % sampling.oneIn === 0) },
      { penalties },
    );
  const cases = rows.reduce((sum, row) => sum + outcomes[row], 0);
  return new Float64Array(design.width).fill(log((cases + 0.5) / (rows.length - cases + 0.5)), -1);
}

/** Most rows of a rare outcome have next to no curvature, so one stands for many. The optimum stays exact. */
async function hessianAt(
  { design, rows }: LogisticData,
  errors: Float64Array,
  penalties: Float64Array,
): Promise<LinearSystem<Float64Array>> {
  const curvatureAt = (place: number) => Math.abs(errors[place]) * (1 - Math.abs(errors[place]));
  let total = 0;
  for (let place = 0; place < rows.length; place++) total += curvatureAt(place);
  const quantum = Math.max(leastCurvature, total / hessianRows);
  const [chosen, shares]: number[][] = [[], []];
  for (let place = 0, carried = quantum / 2; place < rows.length; place++) {
    const curvature = curvatureAt(place);
    if (curvature < quantum) {
      if ((carried += curvature) < quantum) continue;
      carried -= quantum;
    }
    chosen.push(rows[place]);
    shares.push(Math.max(curvature, quantum));
  }
  const [drawn, weights] = [new Uint32Array(chosen), new Float64Array(shares)];
  const [diagonal, product] = [penalties.slice(), penalties.slice()];
  await design.addSum(diagonal, drawn, weights, true);
  return {
    diagonal,
    async times(vector) {
      const dots = await design.times(drawn, vector);
      for (let place = 0; place < dots.length; place++) dots[place] *= weights[place];
      for (let at = 0; at < vector.length; at++) product[at] = penalties[at] * vector[at];
      await design.addSum(product, drawn, dots);
      return product;
    },
  };
}
