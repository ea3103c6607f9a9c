import { InputError, type Checkpoint } from '@medvec/sdk';
import type { SkipgramModel } from '@medvec/sdk/unstable';

// A line of JSON, then the model's input and output vectors as float32.
const formatVersion = 1;
const tables = ['inputs', 'outputs'] as const;

export interface TrainingState {
  stagesDone: number;
  loss: number[];
}

export async function saveTraining(checkpoint: Checkpoint, model: SkipgramModel, state: TrainingState) {
  if (!checkpoint.enabled) return;
  await checkpoint.write([
    Buffer.from(`${JSON.stringify({ formatVersion, ...state })}\n`),
    ...tables.map((table) => new Uint8Array(model.read(table).buffer)),
  ]);
}

/** Loads the saved vectors into the model. Gives nothing if none were saved, or if they are cut short. */
export async function resumeTraining(
  checkpoint: Checkpoint,
  model: SkipgramModel,
): Promise<TrainingState | undefined> {
  const saved = (await checkpoint.read()) ?? new Uint8Array();
  const start = saved.indexOf('\n'.charCodeAt(0)) + 1;
  if (start === 0) return undefined;
  const header = JSON.parse(new TextDecoder().decode(saved.subarray(0, start))) as TrainingState & {
    formatVersion: number;
  };
  if (header.formatVersion > formatVersion) {
    throw new InputError(
      `The checkpoint has formatVersion ${header.formatVersion}, and this medvec reads ${formatVersion}. ` +
        'Upgrade medvec, or use another run folder.',
    );
  }
  const values = new Float32Array(model.shape.concepts * model.shape.dimensions);
  if (saved.length !== start + tables.length * values.byteLength) return undefined;
  tables.forEach((table, index) => {
    const from = start + index * values.byteLength;
    new Uint8Array(values.buffer).set(saved.subarray(from, from + values.byteLength));
    model.write(table, values);
  });
  return header;
}
