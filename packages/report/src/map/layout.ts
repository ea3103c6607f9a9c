// UMAP's optimiser (McInnes, Healy and Melville 2018) with the curve 1 / (1 + d²), on neighbours that the kernels
// have found. umap-js does the same job some thirty times slower, which every run would pay for.

import { addTo, dimensionsOf, dot, vectorAt, type Embedding, type Progress, type Random } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';

export const linksPerConcept = 12;

const epochs = 200;

/**
 * Gives each of the `placed` rows an x and a y from 0 to 1, so that linked ones lie close together.
 * @param links Each one's nearest, the nearest first, by their places in `placed`.
 */
export async function layOut(
  embedding: Embedding,
  placed: number[],
  links: number[][],
  random: Random,
  { kernels, progress }: { kernels: Kernels; progress: Progress },
): Promise<Float32Array> {
  const rows = links.length;
  return kernels.withWorkspace(4 * (3 + linksPerConcept + epochs) * (rows + 3), async (workspace) => {
    const points = workspace.float32(startingPoints(embedding, placed, random));
    let end = 0;
    const starts = workspace.uint32([0, ...links.map(({ length }) => (end += length))]);
    const nearest = workspace.uint32(links.flat());
    const others = workspace.uint32(epochs * (rows + 3));
    const order = Uint32Array.from(links.keys());
    for (let at = 0; at < others.length; at += rows + 3) {
      others.set(random.shuffle(order), at);
      others.set(order.subarray(0, 3), at + rows);
    }
    progress('drawing the map', 0, 1);
    await workspace.layOut(points, starts, nearest, others, epochs);
    progress('drawing the map', 1, 1);
    return fitUnitSquare(points);
  });
}

/** The first two principal components, roughly, so that the map keeps some of the large-scale shape. */
function startingPoints(embedding: Embedding, placed: number[], random: Random): Float32Array {
  const sample = random
    .shuffle([...placed])
    .slice(0, 1_000)
    .map((row) => unit(vectorAt(embedding, row)));
  const mean = new Float32Array(dimensionsOf(embedding));
  for (const row of sample) addTo(mean, 1 / sample.length, row);
  const centred = sample.map((row) => addTo(row, -1, mean));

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
  const { data } = embedding.vectors;
  const projected = new Float32Array(2 * placed.length);
  placed.forEach((row, place) => project(data, row * mean.length, axes, projected, 2 * place));
  return fitUnitSquare(projected).map((value) => 20 * value + 0.01 * random.float());
}

/** Writes the cosines of the vector at `start` with both axes. */
function project(
  data: Float32Array,
  start: number,
  [across, up]: Float32Array[],
  to: Float32Array,
  at: number,
): void {
  let [x, y, squares] = [0, 0, 0];
  for (let column = 0; column < across.length; column++) {
    const value = data[start + column];
    x += value * across[column];
    y += value * up[column];
    squares += value * value;
  }
  to[at] = x / (Math.sqrt(squares) || 1);
  to[at + 1] = y / (Math.sqrt(squares) || 1);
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
