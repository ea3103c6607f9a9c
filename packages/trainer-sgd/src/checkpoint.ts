import type { Checkpoint } from '@medvec/core';
import type { SkipgramModel } from '@medvec/kernels';

// A line of JSON, then the model's input and output rows as they lie in memory.
const formatVersion = 1;

export interface TrainingState {
  stagesDone: number;
  loss: number[];
}

function tablesOf({ inputs, outputs }: SkipgramModel): Uint8Array[] {
  return [inputs, outputs].map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
}

export async function saveTraining(checkpoint: Checkpoint, model: SkipgramModel, state: TrainingState) {
  await checkpoint.write([
    Buffer.from(`${JSON.stringify({ formatVersion, ...state })}\n`),
    ...tablesOf(model),
  ]);
}

/** Loads the saved vectors into the model, unless there are none that fit it. */
export async function resumeTraining(
  checkpoint: Checkpoint,
  model: SkipgramModel,
): Promise<TrainingState | undefined> {
  const saved = await checkpoint.read();
  if (!saved) return undefined;
  const [inputs, outputs] = tablesOf(model);
  const start = saved.indexOf('\n'.charCodeAt(0)) + 1;
  if (start === 0 || saved.length !== start + inputs.length + outputs.length) return undefined;
  const header = JSON.parse(new TextDecoder().decode(saved.subarray(0, start))) as TrainingState & {
    formatVersion: number;
  };
  if (header.formatVersion !== formatVersion) return undefined;
  inputs.set(saved.subarray(start, start + inputs.length));
  outputs.set(saved.subarray(start + inputs.length));
  return { stagesDone: header.stagesDone, loss: header.loss };
}
