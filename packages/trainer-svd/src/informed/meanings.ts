import type { Services } from '@medvec/sdk';
import { asMatrix, type Matrix } from '@medvec/sdk/kernels';
import { cachedModel, encodeInBatches, type EncoderOptions, type Transformers } from '@medvec/sdk/vectors';
import { rowAt, unitRows } from '@medvec/sdk/unstable';
import { centreRows } from '../rows.js';

/** An encoder's vector for each name, less what all have in common. Zeros stand where there is no name. */
export async function meaningsOf(
  names: readonly (string | undefined)[],
  { model, path, pooling }: EncoderOptions,
  transformers: Transformers,
  { kernels, log, progress, signal }: Pick<Services, 'kernels' | 'log' | 'progress' | 'signal'>,
): Promise<Matrix> {
  const texts = [...new Set(names)].filter((name) => name !== undefined);
  const encode = await transformers.open(
    path ?? (await cachedModel(model!, transformers, log)),
    kernels.threads,
  );
  const vectors = new Map<string | undefined, Float32Array>();
  for await (const batch of encodeInBatches(encode, texts, pooling)) {
    for (const [text, vector] of batch) vectors.set(text, vector);
    progress('Encoding', vectors.size, texts.length);
    signal.throwIfAborted();
  }
  const width = vectors.get(texts[0])?.length ?? 0;
  const meanings = asMatrix(new Float32Array(names.length * width), names.length, width);
  names.forEach((name, row) => rowAt(meanings, row).set(vectors.get(name) ?? []));
  centreRows(meanings);
  unitRows(meanings);
  return meanings;
}
