import { addTo, dot } from '@medvec/core';
import { exp, log } from '@medvec/kernels';
import { conjugateGradient, type LinearSystem } from './conjugate-gradient.js';

/** The features of a regression, of which the last is a 1 for the intercept. */
export interface Design {
  width: number;
  dotRow(weights: Float64Array, row: number): number;
  /** `sum += scale · row`. */
  addRow(sum: Float64Array, row: number, scale: number): void;
  /** `sum += scale · row²`. */
  addSquares(sum: Float64Array, row: number, scale: number): void;
}

/** Some rows of a design, and the outcome, 0 or 1, of each of its rows. */
export interface LogisticData {
  design: Design;
  outcomes: Uint8Array;
  rows: Uint32Array;
}

const most = { steps: 40, halvings: 20 };
/** Each step is solved for only until its residual has shrunk about sevenfold. */
const roughly = { steps: 30, tolerance: 0.02 };
/** Newton's method stops when its next step would gain less than this share of the loss. */
const tolerance = 1e-4;
/** The Hessian is estimated from about this many rows, drawn in proportion to their curvature. */
const hessianRows = 8_000;
const leastCurvature = 0.02;
/** Keeps the intercept finite where the rows are all of one class. */
const interceptPenalty = 1e-3;

/**
 * Minimises the summed log loss plus `penalty · |w|² / 2`, by Newton's method with conjugate gradients. The last
 * weight is the intercept.
 */
export async function fitLogistic(
  data: LogisticData,
  penalty: number,
  start?: Float64Array,
): Promise<Float64Array> {
  const { design, outcomes, rows } = data;
  const penalties = new Float64Array(design.width).fill(penalty).fill(interceptPenalty, -1);
  let weights = start ?? priorWeights(data);
  let margins = marginsOf(design, rows, weights);
  const objective = (margins: Float64Array, weights: Float64Array) =>
    logLoss(data, margins) +
    weights.reduce((sum, weight, at) => sum + penalties[at] * weight * weight, 0) / 2;
  let loss = objective(margins, weights);

  for (let iteration = 0; iteration < most.steps; iteration++) {
    const probabilities = margins.map((margin) => 1 / (1 + exp(-margin)));
    const descent = weights.map((weight, at) => -penalties[at] * weight);
    rows.forEach((row, place) => design.addRow(descent, row, outcomes[row] - probabilities[place]));
    const step = await conjugateGradient(hessianAt(data, probabilities, penalties), descent, roughly);
    const gain = dot(step, descent);
    if (!(gain / 2 > tolerance * loss)) break;

    const shifts = marginsOf(design, rows, step);
    for (let halvings = 0, length = 1; halvings < most.halvings; halvings++, length /= 2) {
      const moved = [addTo(margins.slice(), length, shifts), addTo(weights.slice(), length, step)];
      const trial = objective(moved[0], moved[1]);
      if (trial > loss - 0.01 * length * gain) continue;
      [margins, weights, loss] = [moved[0], moved[1], trial];
      break;
    }
  }
  return weights;
}

/** The log odds that the weights give each row. */
export function marginsOf(design: Design, rows: Uint32Array, weights: Float64Array): Float64Array {
  const margins = new Float64Array(rows.length);
  rows.forEach((row, place) => (margins[place] = design.dotRow(weights, row)));
  return margins;
}

export function logLoss({ outcomes, rows }: LogisticData, margins: Float64Array): number {
  return margins.reduce((sum, margin, place) => {
    const against = outcomes[rows[place]] ? -margin : margin;
    return sum + Math.max(against, 0) + log(1 + exp(-Math.abs(against)));
  }, 0);
}

function priorWeights({ design, outcomes, rows }: LogisticData): Float64Array {
  const cases = rows.reduce((sum, row) => sum + outcomes[row], 0);
  return new Float64Array(design.width).fill(log((cases + 0.5) / (rows.length - cases + 0.5)), -1);
}

/** Most rows of a rare outcome have next to no curvature, so one stands for many. The optimum stays exact. */
function hessianAt(
  { design, rows }: LogisticData,
  probabilities: Float64Array,
  penalties: Float64Array,
): LinearSystem<Float64Array> {
  const curvatures = probabilities.map((probability) => probability * (1 - probability));
  const quantum = Math.max(leastCurvature, curvatures.reduce((a, b) => a + b, 0) / hessianRows);
  const drawn: { row: number; weight: number }[] = [];
  let carried = quantum / 2;
  curvatures.forEach((curvature, place) => {
    if (curvature >= quantum) return drawn.push({ row: rows[place], weight: curvature });
    if ((carried += curvature) < quantum) return;
    carried -= quantum;
    drawn.push({ row: rows[place], weight: quantum });
  });
  const diagonal = penalties.slice();
  for (const { row, weight } of drawn) design.addSquares(diagonal, row, weight);
  return {
    diagonal,
    times(vector) {
      const product = new Float64Array(vector.length);
      for (let at = 0; at < vector.length; at++) product[at] = penalties[at] * vector[at];
      for (const { row, weight } of drawn) design.addRow(product, row, weight * design.dotRow(vector, row));
      return product;
    },
  };
}
