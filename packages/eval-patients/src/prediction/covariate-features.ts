import { countBelow, remember, SparseFeatures } from '@medvec/sdk/unstable';
import type { Covariate } from './covariates.js';

/** The outer two are where a number is cut off, so that one slip of the pen does not set its scale. */
const quantiles = [0.001, 0.1, 0.3, 0.5, 0.7, 0.9, 0.999];
/** A number with so few values may be a coded category, so each value gets a column. */
const fewValues = 12;

type Enter = (column: number, value: number) => void;

/**
 * A category is one-hot. A number is a standardised line plus a linear spline, which the penalty shrinks towards that
 * line: were risk to bend with age and the model not, the codes would get credit for telling age.
 */
export function covariateFeatures(covariates: Covariate[], training: Uint32Array): SparseFeatures {
  let columns = 0;
  const encoders = covariates.map(({ values }) => {
    const numbers = Array.from(training, (row) => values[row]).filter((value) => typeof value === 'number');
    const spline = splineOf(new Float64Array(numbers).sort(), columns);
    columns += spline.columns;
    const categories = new Map<string, number>();
    return (row: number, enter: Enter) => {
      const value = values[row];
      if (typeof value === 'number') spline.encode(value, enter);
      else
        enter(
          remember(categories, value, () => columns++),
          1,
        );
    };
  });

  const [starts, entries, values]: number[][] = [[0], [], []];
  const enter: Enter = (column, value) => void (entries.push(column), values.push(value));
  for (const row of covariates[0].values.keys()) {
    for (const encode of encoders) encode(row, enter);
    starts.push(entries.length);
  }
  return new SparseFeatures(
    columns,
    new Uint32Array(starts),
    new Uint32Array(entries),
    new Float32Array(values),
  );
}

/** Its columns begin at `first`: the line, then one for each knot, between two of which a value is shared. */
function splineOf(sorted: Float64Array, first: number) {
  const distinct = new Set(sorted);
  const at = (quantile: number) => sorted[Math.round(quantile * (sorted.length - 1))];
  const knots = Float64Array.from(distinct.size <= fewValues ? distinct : new Set(quantiles.map(at)));
  if (knots.length < 2) return { columns: 0, encode() {} };

  const clamp = (value: number) => Math.min(Math.max(value, knots[0]), knots[knots.length - 1]);
  const clamped = sorted.map(clamp);
  const mean = clamped.reduce((sum, value) => sum + value) / sorted.length;
  const sd = Math.sqrt(
    clamped.reduce((sum, value) => sum + (value - mean) * (value - mean), 0) / sorted.length,
  );
  return {
    columns: 1 + knots.length,
    encode(given: number, enter: Enter) {
      const value = clamp(given);
      const above = Math.max(1, Math.floor(countBelow(knots, value)));
      const share = (value - knots[above - 1]) / (knots[above] - knots[above - 1]);
      enter(first, (value - mean) / sd);
      if (share < 1) enter(first + above, 1 - share);
      if (share > 0) enter(first + above + 1, share);
    },
  };
}
