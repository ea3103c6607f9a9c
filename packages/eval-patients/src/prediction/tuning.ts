import { setImmediate } from 'node:timers/promises';
import { fitLogistic, logLoss, marginsOf, type Labelled } from './logistic.js';

const folds = 5;
/** Folds are validated on until they hold this many rows. */
const enoughRows = 2_000;
const penalties = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000];
const firstTried = penalties.indexOf(10);

/**
 * Fits with the penalty that has the least log loss in cross-validation within these rows. The search walks
 * downhill from a usual value.
 * @param owners The patient of each row of the design. A patient's rows share a fold.
 */
export async function fitTuned(
  data: Labelled,
  owners: Uint32Array,
  signal: AbortSignal,
): Promise<Float64Array> {
  const part = (holds: (fold: number) => boolean) => ({
    ...data,
    rows: data.rows.filter((row) => holds(owners[row] % folds)),
  });
  const used = Math.min(folds, Math.ceil((folds * enoughRows) / data.rows.length));
  const splits = Array.from({ length: used }, (_, fold) => ({
    fitted: part((other) => other !== fold),
    validated: part((other) => other === fold),
  }));

  async function validate(step: number, starts?: Float64Array[]) {
    const models = [];
    let loss = 0;
    for (const [fold, { fitted, validated }] of splits.entries()) {
      await setImmediate(undefined, { signal });
      models.push(fitLogistic(fitted, penalties[step], starts?.[fold]));
      loss += logLoss(validated, marginsOf(data.design, validated.rows, models[fold]));
    }
    return { step, loss, models };
  }

  let best = await validate(firstTried);
  for (const direction of [1, -1]) {
    while (penalties[best.step + direction] !== undefined) {
      const next = await validate(best.step + direction, best.models);
      if (next.loss >= best.loss) break;
      best = next;
    }
    if (best.step !== firstTried) break;
  }
  return fitLogistic(data, penalties[best.step], best.models[0]);
}
