import { rowsOf, type Matrix, type Workspace } from '@medvec/kernels';
import type { Objective } from './lbfgs.js';
import { crossEntropy } from './softmax.js';

const blockRows = 256;

export function regressionBytes(rows: number, features: number, concepts: number): number {
  return 4 * (rows * features + (2 * features + blockRows) * concepts);
}

/** The loss of multinomial logistic regression, with an L2 penalty, over weights that lie a row a feature. */
export function regressionLoss(
  workspace: Workspace,
  features: Matrix,
  targets: readonly { concepts: number[] }[],
  { concepts, penalty }: { concepts: number; penalty: number },
): Objective {
  const weights = workspace.matrix(features.columns, concepts);
  const slopes = workspace.matrix(features.columns, concepts);
  const block = workspace.matrix(blockRows, concepts);
  return async (point, gradient) => {
    weights.data.set(point);
    let loss = 0;
    for (let at = 0; at < point.length; at++) {
      loss += (penalty * point[at] * point[at]) / 2;
      slopes.data[at] = penalty * point[at];
    }
    for (let start = 0; start < features.rows; start += blockRows) {
      const inputs = rowsOf(features, start, Math.min(features.rows, start + blockRows));
      const logits = rowsOf(block, 0, inputs.rows);
      await workspace.multiply(logits, inputs, weights);
      loss += crossEntropy(workspace, logits, targets.slice(start, start + blockRows));
      await workspace.multiply(slopes, inputs, logits, { transposeA: true, accumulate: true });
    }
    gradient.set(slopes.data);
    return loss;
  };
}
