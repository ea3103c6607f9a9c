import { rowsOf, type Matrix, type Workspace } from '@medvec/sdk/kernels';

/** The columns of both matrices are those of the update gate, the reset gate and the candidate, in turn. */
export interface GruWeights {
  input: Matrix;
  recurrent: Matrix;
}

/** Floats of workspace that a pass and its gradient take for each row of inputs and each unit. */
export const floatsPerUnit = 7;

/**
 * Runs a gated recurrent layer over a batch, leaving each sequence's last state in `state`, which starts at 0.
 *
 *     z, r = σ(x·W + h·U)      n = tanh(x·Wₙ + r ∘ (h·Uₙ))      h′ = z ∘ h + (1 − z) ∘ n
 *
 * The sequences lie longest first, and `inputs` has the first word of each, then the second, and so on:
 * `active[t]` rows for step t.
 *
 * @returns Backpropagation through time. It uses up the gradient of the last states, and writes `slopes`.
 */
export function runGru(
  workspace: Workspace,
  weights: GruWeights,
  inputs: Matrix,
  active: number[],
  state: Matrix,
) {
  const units = state.columns;
  const previous = workspace.matrix(inputs.rows, units);
  const gates = workspace.matrix(inputs.rows, 3 * units);
  const recurrent = workspace.matrix(inputs.rows, 3 * units);
  const [h, g, u] = [previous.data, gates.data, recurrent.data];
  let end = 0;
  const steps = active.map((rows) => ({ rows, first: end, end: (end += rows) }));

  workspace.multiplySync(gates, inputs, weights.input);
  for (const { rows, first, end } of steps) {
    for (let row = 0; row < rows; row++) {
      h.set(state.data.subarray(row * state.stride, row * state.stride + units), (first + row) * units);
    }
    if (first > 0)
      workspace.multiplySync(rowsOf(recurrent, first, end), rowsOf(state, 0, rows), weights.recurrent);
    for (let row = 0; row < rows; row++) {
      const z = (first + row) * 3 * units;
      const [r, n] = [z + units, z + 2 * units];
      for (let at = z; at < n; at++) g[at] += u[at];
      workspace.sigmoid(g.subarray(z, n));
      for (let i = 0; i < units; i++) g[n + i] += g[r + i] * u[n + i];
      workspace.tanh(g.subarray(n, n + units));
      for (let i = 0, at = row * state.stride; i < units; i++, at++) {
        state.data[at] = g[z + i] * state.data[at] + (1 - g[z + i]) * g[n + i];
      }
    }
  }

  // The gradients of x·W and h·U take the places of `gates` and `recurrent`.
  return (stateSlopes: Matrix, slopes: GruWeights): void => {
    for (const { rows, first, end } of steps.toReversed()) {
      for (let row = 0; row < rows; row++) {
        for (let i = 0; i < units; i++) {
          const z = (first + row) * 3 * units + i;
          const r = z + units;
          const n = r + units;
          const update = g[z];
          const reset = g[r];
          const candidate = g[n];
          const slope = stateSlopes.data[row * stateSlopes.stride + i];
          g[n] = slope * (1 - update) * (1 - candidate * candidate);
          g[z] = u[z] = slope * (h[(first + row) * units + i] - candidate) * update * (1 - update);
          g[r] = u[r] = g[n] * u[n] * reset * (1 - reset);
          u[n] = g[n] * reset;
          stateSlopes.data[row * stateSlopes.stride + i] = slope * update;
        }
      }
      if (first === 0) break;
      const options = { transposeB: true, accumulate: true };
      workspace.multiplySync(
        rowsOf(stateSlopes, 0, rows),
        rowsOf(recurrent, first, end),
        weights.recurrent,
        options,
      );
    }
    workspace.multiplySync(slopes.input, inputs, gates, { transposeA: true });
    workspace.multiplySync(slopes.recurrent, previous, recurrent, { transposeA: true });
  };
}
