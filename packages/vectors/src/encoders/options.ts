import { Options, Path, type Fault } from '@medvec/core';
import Type, { type Static } from 'typebox';
import { poolingModes } from './pooling.js';

/** Which sentence transformer to use. */
export const encoderOptions = Options({
  model: Type.Optional(
    Type.String({
      pattern: '^\\w[\\w.-]*(/\\w[\\w.-]*)?$',
      description:
        'A model on the Hugging Face hub with ONNX weights, such as Xenova/all-MiniLM-L6-v2. It is fetched once.',
    }),
  ),
  path: Type.Optional(Path('A folder that holds such a model, instead of `model`. Nothing is fetched.')),
  pooling: Type.Optional(
    Type.Enum(poolingModes, {
      description:
        "How the tokens' vectors become one. Left out: as the model's folder states, or else `mean`. SapBERT takes `cls`.",
    }),
  ),
});

export type EncoderOptions = Static<typeof encoderOptions>;

export function checkEncoder({ model, path }: EncoderOptions): Fault[] {
  const message = 'Give either `model`, such as Xenova/all-MiniLM-L6-v2, or the `path` of a folder.';
  return Boolean(model) === Boolean(path) ? [{ option: [], message }] : [];
}
