// UMAP's optimiser (McInnes, Healy and Melville 2018) with the curve 1 / (1 + d²), on neighbours that the kernels
// have found. umap-js does the same job some thirty times slower, which every run would pay for.

import { setImmediate } from 'node:timers/promises';
import { addTo, dimensionsOf, dot, vectorAt, type Embedding, type Progress, type Random } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';

export const linksPerConcept = 12;

const epochs = 200;

/**
 * Gives each row an x and a y from 0 to 1, so that linked rows lie close together.
 * @param links Each row's nearest rows, the nearest first.
 */
export async function layOut(
  embedding: Embedding,
  links: number[][],
  random: Random,
  { kernels, signal, progress }: { kernels: Kernels; signal: AbortSignal; progress: Progress },
): Promise<Float32Array> {
  const rows = links.length;
  return kernels.withWorkspace(4 * (4 + linksPerConcept) * (rows + 1), async (workspace) => {
    const points = workspace.float32(startingPoints(embedding, random));
    let end = 0;
    const starts = workspace.uint32([0, ...links.map(({ length }) => (end += length))]);
    const nearest = workspace.uint32(links.flat());
    const others = workspace.uint32([...links.keys(), 0, 0, 0]);
    for (let epoch = 0; epoch < epochs; epoch++) {
      random.shuffle(others.subarray(0, rows));
      others.set(others.slice(0, 3), rows);
      workspace.improveLayout(points, starts, nearest, others, epoch, 1 - epoch / epochs);
      progress('drawing the map', epoch + 1, epochs);
      await setImmediate(undefined, { signal });
    }
    return fitUnitSquare(points);
  });
}

/** The first two principal components, roughly, so that the map keeps some of the large-scale shape. */
function startingPoints(embedding: Embedding, random: Random): Float32Array {
  const rows = embedding.keys.map((_, row) => unit(vectorAt(embedding, row)));
  const sample = random.shuffle([...rows]).slice(0, 1_000);
  const mean = new Float32Array(dimensionsOf(embedding));
  for (const row of sample) addTo(mean, 1 / sample.length, row);
  const centred = sample.map((row) => row.map((value, column) => value - mean[column]));

  const axes: Float32Array[] = [];
  while (axes.length < 2) {
    let axis: Float32Array = mean.map(() => random.float() - 0.5);
    for (let iteration = 0; iteration < 20; iteration++) {
      const next = new Float32Array(axis.length);
      for (const row of centred) addTo(next, dot(row, axis), row);
      for (const earlier of axes) addTo(next, -dot(next, earlier), earlier);
      axis = unit(next);
    }
    axes.push(axis);
  }
  const projected = fitUnitSquare(
    Float32Array.from(rows.flatMap((row) => axes.map((axis) => dot(row, axis)))),
  );
  return projected.map((value) => 20 * value + 0.01 * random.float());
}

/** Centred, and to one scale on both axes. */
function fitUnitSquare(points: Float32Array): Float32Array {
  const [low, high] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  points.forEach((value, at) => {
    low[at % 2] = Math.min(low[at % 2], value);
    high[at % 2] = Math.max(high[at % 2], value);
  });
  const side = Math.max(high[0] - low[0], high[1] - low[1]) || 1;
  return points.map((value, at) => 0.5 + (value - (low[at % 2] + high[at % 2]) / 2) / side);
}

function unit(vector: Float32Array): Float32Array {
  const scaled = new Float32Array(vector.length);
  addTo(scaled, 1 / (Math.sqrt(dot(vector, vector)) || 1), vector);
  return scaled;
}
