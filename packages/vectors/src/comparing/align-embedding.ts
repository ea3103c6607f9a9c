import { createEmbedding, dimensionsOf, formatCount, InputError, message, Random, total } from '@medvec/core';
import { selectKeys, sumOf, vectorAt, type Alignment, type Embedding, type Log } from '@medvec/core';
import type { Kernels, Matrix, Workspace } from '@medvec/kernels';
import { Matrix as Float64Matrix, SingularValueDecomposition } from 'ml-matrix';
import { cosine, directionsOf } from '../search/cosine.js';
import { sharedKeys } from './shared-keys.js';

/** The decomposition takes cubic time. */
const mostDimensions = 2048;
const heldOutShare = 0.2;
const mostHeldOut = 2000;
const places = 10;

/**
 * Rotates an embedding into another's space, by orthogonal Procrustes on the unit vectors of their shared keys.
 * The fit is that of a trial rotation, on keys that it never saw. The rotation applied uses them all.
 */
export async function alignEmbedding(
  original: Embedding,
  target: Embedding,
  { kernels, log }: { kernels: Kernels; log: Log },
): Promise<{ embedding: Embedding; aligned: Alignment }> {
  const [from, to] = [original, target].map(dimensionsOf);
  if (Math.max(from, to) > mostDimensions)
    throw new InputError(`Aligning has a limit of ${formatCount(mostDimensions)} dimensions.`);
  const keys = new Random('alignment').shuffle(sharedKeys(original, target));
  const heldOut = Math.min(mostHeldOut, Math.ceil(heldOutShare * keys.length));
  if (keys.length < Math.min(from, to)) {
    log.warn(
      message`The two share only ${total(keys.length, 'key')}, too few to fix a rotation in ${Math.min(from, to)} dimensions. Train with fewer dimensions, or map more keys.`,
    );
  }
  if (from > to)
    log.warn(message`Projecting ${from} dimensions onto ${to} changes the cosines between the vectors.`);

  const bytes =
    4 * (from + to) * (2 * keys.length + original.keys.length + heldOut) +
    16 * from * to +
    16 * heldOut * places;
  return kernels.withWorkspace(bytes, async (workspace) => {
    const [ours, theirs] = [original, target].map((own) => selectKeys(own, keys));
    const [ourRows, theirRows] = [ours, theirs].map((own) => directionsOf(own, [...keys.keys()], workspace));
    const trialRows = [...keys.keys()].slice(heldOut);
    const [ourTrial, theirTrial] = [ours, theirs].map((own) => directionsOf(own, trialRows, workspace));

    const trial = await rotated(
      selectKeys(ours, keys.slice(0, heldOut)),
      await procrustes(ourTrial, theirTrial, workspace),
      workspace,
    );
    const { indices } = await workspace.topK(trial.matrix, theirRows, Math.min(places, keys.length));
    const found = indices.filter((row, at) => row === Math.floor(at / (indices.length / heldOut)));
    const cosines = trial.embedding.keys.map((_, row) =>
      cosine(vectorAt(trial.embedding, row), vectorAt(theirs, row)),
    );
    const aligned = {
      shared: keys.length,
      heldOut,
      cosine: sumOf(cosines) / heldOut,
      top10: found.length / heldOut,
    };
    const rotation = await procrustes(ourRows, theirRows, workspace);
    return { embedding: (await rotated(original, rotation, workspace)).embedding, aligned };
  });
}

/** The orthogonal R that brings `a · R` nearest to `b`: U · Vᵀ, where aᵀ · b = U · S · Vᵀ. */
async function procrustes(a: Matrix, b: Matrix, workspace: Workspace): Promise<Matrix> {
  const products = workspace.matrix(a.columns, b.columns);
  await workspace.multiply(products, a, b, { transposeA: true });
  const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(
    Float64Matrix.from1DArray(a.columns, b.columns, Array.from(products.data)),
    { autoTranspose: true },
  );
  products.data.set(leftSingularVectors.mmul(rightSingularVectors.transpose()).to1DArray());
  return products;
}

async function rotated(embedding: Embedding, rotation: Matrix, workspace: Workspace) {
  const { keys, vectors, labels, counts, patients } = embedding;
  const matrix = workspace.matrix(keys.length, rotation.columns);
  await workspace.multiply(matrix, workspace.matrix(keys.length, rotation.rows, vectors.data), rotation);
  const turned = createEmbedding(keys, matrix.data.slice(), rotation.columns);
  return { matrix, embedding: { ...turned, labels, counts, patients } };
}
