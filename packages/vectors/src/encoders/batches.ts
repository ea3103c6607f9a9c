import type { Encode, Pooling } from './transformer.js';

const batchSize = 32;

/** Each text with its vector, a batch at a time. A batch is padded to its longest text, so the shortest come first. */
export async function* encodeInBatches(
  encode: Encode,
  texts: readonly string[],
  pooling: Pooling,
): AsyncGenerator<[text: string, vector: Float32Array][]> {
  const sorted = texts.toSorted((a, b) => a.length - b.length);
  for (let start = 0; start < sorted.length; start += batchSize) {
    const batch = sorted.slice(start, start + batchSize);
    const values = await encode(batch, pooling);
    const width = values.length / batch.length;
    yield batch.map((text, row) => [text, values.subarray(row * width, (row + 1) * width)]);
  }
}
