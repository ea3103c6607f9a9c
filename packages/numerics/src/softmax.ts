import { log, type Matrix, type Workspace } from '@medvec/kernels';

/** Replaces each row of logits with its probabilities. */
function softmax(workspace: Workspace, { data, rows, columns }: Matrix): void {
  for (let row = 0; row < rows; row++) {
    const values = data.subarray(row * columns, (row + 1) * columns);
    let highest = -Infinity;
    for (let at = 0; at < columns; at++) if (values[at] > highest) highest = values[at];
    // Far below the highest, a probability would make subnormal numbers in the products, which are slow.
    for (let at = 0; at < columns; at++) values[at] = values[at] > highest - 50 ? values[at] - highest : -50;
    workspace.exp(values);
    let total = 0;
    for (let at = 0; at < columns; at++) total += values[at];
    const scale = 1 / total;
    for (let at = 0; at < columns; at++) values[at] *= scale;
  }
}

/**
 * Gives the cross-entropy of rows of logits with their concepts, and replaces the logits with its gradient.
 * A row that was given n times weighs √n, so that the few commonest phrases do not drown the rest.
 */
export function crossEntropy(
  workspace: Workspace,
  logits: Matrix,
  targets: readonly { concepts: number[] }[],
): number {
  softmax(workspace, logits);
  let loss = 0;
  targets.forEach(({ concepts }, row) => {
    const values = logits.data.subarray(row * logits.columns, (row + 1) * logits.columns);
    const weight = Math.sqrt(concepts.length);
    for (const concept of concepts) loss -= log(values[concept]) / weight;
    if (weight > 1) for (let at = 0; at < values.length; at++) values[at] *= weight;
    for (const concept of concepts) values[concept] -= 1 / weight;
  });
  return loss;
}

export function addProbabilities(workspace: Workspace, logits: Matrix, sums: Float32Array): void {
  softmax(workspace, logits);
  for (let at = 0; at < sums.length; at++) sums[at] += logits.data[at];
}
