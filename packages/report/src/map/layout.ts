// UMAP's optimiser (McInnes, Healy and Melville 2018) with the curve 1 / (1 + d²), on neighbours that the kernels
// have found. umap-js does the same job some thirty times slower, which every run would pay for.

import { setImmediate } from 'node:timers/promises';
import { addTo, dimensionsOf, dot, vectorAt, type Embedding, type Progress, type Random } from '@medvec/core';

export const linksPerConcept = 12;

const epochs = 200;
const repulsionsPerLink = 5;
const longestStep = 4;

/**
 * Gives each row an x and a y from 0 to 1, so that linked rows lie close together.
 * @param links Each row's nearest rows, the nearest first.
 */
export async function layOut(
  embedding: Embedding,
  links: number[][],
  random: Random,
  { signal, progress }: { signal: AbortSignal; progress: Progress },
): Promise<Float32Array> {
  const points = startingPoints(embedding, random);
  const others = Int32Array.from(links.keys());
  for (let epoch = 0; epoch < epochs; epoch++) {
    improve(points, links, random.shuffle(others), epoch);
    progress('drawing the map', epoch + 1, epochs);
    await setImmediate(undefined, { signal });
  }
  return fitUnitSquare(points);
}

/** @param others Every row, in a random order. They take turns to repel. */
function improve(points: Float32Array, links: number[][], others: Int32Array, epoch: number): void {
  const rate = 1 - epoch / epochs;
  let turn = 0;
  for (let row = 0; row < links.length; row++) {
    let x = points[2 * row];
    let y = points[2 * row + 1];
    for (let rank = 0; rank < links[row].length; rank++) {
      // A further neighbour pulls less often: in two of every `rank + 2` epochs.
      if ((2 * (epoch + row)) % (rank + 2) > 1) continue;
      const near = 2 * links[row][rank];
      const dx = points[near] - x;
      const dy = points[near + 1] - y;
      const pull = rate / (1 + dx * dx + dy * dy);
      x += pull * dx;
      y += pull * dy;
      points[near] -= pull * dx;
      points[near + 1] -= pull * dy;

      // The pushes are added up before any is applied, so that no division waits for another.
      let pushX = 0;
      let pushY = 0;
      for (let repulsion = 0; repulsion < repulsionsPerLink; repulsion++) {
        if (++turn === others.length) turn = 0;
        if (others[turn] === row) continue;
        const dx = x - points[2 * others[turn]];
        const dy = y - points[2 * others[turn] + 1];
        const squared = dx * dx + dy * dy;
        const push = 2 / ((0.001 + squared) * (1 + squared));
        pushX += clip(push * dx);
        pushY += clip(push * dy);
      }
      x += rate * pushX;
      y += rate * pushY;
    }
    points[2 * row] = x;
    points[2 * row + 1] = y;
  }
}

function clip(force: number): number {
  return force > longestStep ? longestStep : force < -longestStep ? -longestStep : force;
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
