import { exp } from '@medvec/sdk/kernels';
import { Design, fitLogistic, SparseFeatures, type Calibration } from '@medvec/sdk/unstable';

import { fewestPatients } from '../sides.js';

const mostBins = 10;

const riskOf = (margin: number) => 1 / (1 + exp(-margin));

/**
 * @param margins The model's log odds for each row.
 * @param owners Each row's patient.
 */
export async function calibrationOf(
  margins: Float64Array,
  isCase: Uint8Array,
  owners: Uint32Array,
): Promise<Calibration> {
  return {
    slope: await slopeOf(margins, isCase),
    intercept: interceptOf(margins, isCase),
    bins: binsOf(margins, isCase, owners),
  };
}

async function slopeOf(margins: Float64Array, outcomes: Uint8Array): Promise<number> {
  const mean = margins.reduce((sum, margin) => sum + margin) / margins.length;
  const starts = new Uint32Array(margins.length + 1).map((_, row) => row);
  const centred = Float32Array.from(margins, (margin) => margin - mean);
  const design = new Design([new SparseFeatures(1, starts, new Uint32Array(margins.length), centred)]);
  // The penalty only keeps the slope finite where the model makes no mistake.
  const settings = { penalties: [1e-3], tolerance: 1e-10 };
  return (await fitLogistic({ design, outcomes, rows: starts.subarray(0, -1) }, settings))[0];
}

/** By bisection, since the sum of the risks only grows with it. */
function interceptOf(margins: Float64Array, isCase: Uint8Array): number {
  const cases = isCase.reduce((sum, outcome) => sum + outcome, 0);
  const oddsAgainst = margins.map((margin) => exp(-margin));
  let [low, high] = [-32, 32];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    const factor = exp(-middle);
    if (oddsAgainst.reduce((sum, odds) => sum + 1 / (1 + odds * factor), 0) < cases) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** Tenths of the rows by risk, each widened until neither its cases nor its controls are of too few patients. */
function binsOf(margins: Float64Array, isCase: Uint8Array, owners: Uint32Array): Calibration['bins'] {
  const order = [...margins.keys()].sort((a, b) => margins[b] - margins[a]);
  const ends: number[] = [];
  let patients = [new Set<number>(), new Set<number>()];
  let cases = 0;
  const allCases = isCase.reduce((sum, outcome) => sum + outcome, 0);
  order.forEach((row, place) => {
    patients[isCase[row]].add(owners[row]);
    cases += isCase[row];
    // A rare outcome has nearly all its cases in the first tenth, which a tenth of the cases cuts up.
    const isLarge =
      mostBins * (place + 1 - (ends.at(-1) ?? 0)) >= order.length || mostBins * cases >= allCases;
    const isTied = margins[order[place + 1]] === margins[row];
    if (!isLarge || isTied || patients.some(({ size }) => size < fewestPatients)) return;
    ends.push(place + 1);
    [patients, cases] = [[new Set(), new Set()], 0];
  });
  const bins = ends.map((end, bin) => {
    const rows = order.slice(ends[bin - 1] ?? 0, bin === ends.length - 1 ? order.length : end);
    return {
      rows: rows.length,
      cases: rows.reduce((sum, row) => sum + isCase[row], 0),
      predicted: rows.reduce((sum, row) => sum + riskOf(margins[row]), 0) / rows.length,
    };
  });
  return bins.reverse();
}
