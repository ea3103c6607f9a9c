import type { Workspace } from './workspace.js';

/**
 * The place, from 1, of `target` among the scores `weight · similarities[i] + prior[i]`. Ties go to the lower index,
 * and a similarity of NaN is no candidate. Both arrays lie in the workspace. It runs on the calling thread.
 */
export function rankAmong(
  workspace: Workspace,
  target: number,
  similarities: Float32Array,
  { weight, prior }: { weight: number; prior: Float32Array },
): number {
  const { countAhead } = workspace.pool.exports;
  return (
    1 +
    countAhead(workspace.addressOf(similarities), workspace.addressOf(prior), prior.length, weight, target)
  );
}
