import { dimensionsOf, sumOf, vectorAt, type Embedding } from '@medvec/core';
import { decimalBytes, writeDecimals } from '@medvec/kernels';
import { writePieces } from '@medvec/tables';
import { conceptsPath, writeConcepts } from './concepts-file.js';
import { escapeKey } from './key-escapes.js';

const [space, tab, newline] = Buffer.from(' \t\n');
const blockBytes = 1 << 20;

/** Writes a vector at `offset`, and gives the offset after it. */
type VectorWriter = (vector: Float32Array, bytes: Buffer, offset: number) => number;

function asText(separator: number): VectorWriter {
  return (vector, bytes, offset) => writeDecimals(vector, separator, bytes, offset) - 1;
}

const asFloats: VectorWriter = (vector, bytes, offset) =>
  vector.reduce((at, value) => bytes.writeFloatLE(value, at), offset);

/** Writes word2vec text or binary, and the labels and counts beside it. Every number reads back exactly. */
export async function saveEmbedding(
  path: string,
  embedding: Embedding,
  format: 'text' | 'binary' = 'text',
): Promise<void> {
  if (!Number.isFinite(sumOf(embedding.vectors.data)))
    throw new RangeError('A vector holds NaN or infinity.');
  const header = `${embedding.keys.length} ${dimensionsOf(embedding)}\n`;
  const writeVector = format === 'text' ? asText(space) : asFloats;
  await writeConcepts(conceptsPath(path), embedding);
  await writePieces(
    path,
    blocksOf(embedding, header, (key) => `${escapeKey(key)} `, writeVector),
  );
}

/** Writes the numbers alone, with tabs between. */
export function saveBareVectors(path: string, embedding: Embedding): Promise<void> {
  return writePieces(
    path,
    blocksOf(embedding, '', () => '', asText(tab)),
  );
}

function* blocksOf(
  embedding: Embedding,
  header: string,
  startRow: (key: string) => string,
  writeVector: VectorWriter,
): Generator<Buffer> {
  const vectorBytes = dimensionsOf(embedding) * decimalBytes + 1;
  let block = Buffer.from(header);
  let filled = block.length;
  for (const [row, key] of embedding.keys.entries()) {
    const start = startRow(key);
    const rowBytes = Buffer.byteLength(start) + vectorBytes;
    if (filled + rowBytes > block.length) {
      yield block.subarray(0, filled);
      [block, filled] = [Buffer.allocUnsafe(Math.max(blockBytes, rowBytes)), 0];
    }
    filled = writeVector(vectorAt(embedding, row), block, filled + block.write(start, filled));
    block[filled++] = newline;
  }
  yield block.subarray(0, filled);
}
