import { setImmediate } from 'node:timers/promises';
import { fitLogistic, logLoss, type LogisticData } from '@medvec/sdk/unstable';
import { smallerClass } from './cohort-rows.js';

const folds = 5;
/** Folds are validated on until they hold this many rows, and this many of the smaller class. */
const enough = { rows: 2_000, ofClass: 400 };
const penalties = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000];
const firstTried = penalties.indexOf(10);

export interface Tuning {
  /** The patient of each row of the design. A patient's rows share a fold. */
  owners: Uint32Array;
  signal: AbortSignal;
  /** The penalty of the design's first part, if that is settled. The other parts share one. */
  first?: number;
}

/**
 * Fits with the penalty that has the least log loss in cross-validation within these rows. The search walks
 * downhill from a usual value.
 */
export async function fitTuned(data: LogisticData, { owners, signal, first }: Tuning) {
  const { design, outcomes, rows } = data;
  const part = (holds: (fold: number) => boolean) => ({
    ...data,
    rows: rows.filter((row) => holds(owners[row] % folds)),
  });
  const share = Math.max(enough.rows / rows.length, enough.ofClass / smallerClass(outcomes, rows));
  const splits = Array.from({ length: Math.min(folds, Math.ceil(folds * share)) }, (_, fold) => ({
    fitted: part((other) => other !== fold),
    validated: part((other) => other === fold),
  }));
  const penaltiesAt = (step: number) =>
    design.parts.map((_, at) => (at === 0 ? first : undefined) ?? penalties[step]);

  async function validate(step: number, starts?: Float64Array[]) {
    const models = [];
    let loss = 0;
    for (const [fold, { fitted, validated }] of splits.entries()) {
      await setImmediate(undefined, { signal });
      models.push(await fitLogistic(fitted, { penalties: penaltiesAt(step), start: starts?.[fold] }));
      loss += await logLoss(validated, models[fold]);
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
  const weights = await fitLogistic(data, { penalties: penaltiesAt(best.step), start: best.models[0] });
  return { weights, penalty: penalties[best.step] };
}
