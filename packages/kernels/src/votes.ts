import type { Matrix } from './matrix.js';
import type { Workspace } from './workspace.js';

/** The number of queries that these kernels serve at once. */
export const voteLanes = 32;

/** Every text has the same room for votes, of which it uses the first `counts[text]`. */
export interface Votes {
  counts: Uint32Array;
  classes: Uint32Array;
  weights: Float32Array;
}

/** Text `texts[i]` was given `counts[i]` times for class `classes[i]`. */
export interface Links {
  texts: Uint32Array;
  classes: Uint32Array;
  counts: Uint32Array;
}

/** How much a text counts towards a query at cosine c > 0: `linear · c + square · c² + cube · c³`. */
export interface Likeness {
  linear: number;
  square: number;
  cube: number;
}

/**
 * Sets `sums[class, query]` to the total of the votes for the class, each times the likeness of its text to
 * the query. `cosines` has a row a query and a column a text. It runs on the calling thread.
 */
export function sumVotes(
  workspace: Workspace,
  sums: Matrix,
  cosines: Matrix,
  votes: Votes,
  likeness: Likeness,
): void {
  const { counts, classes, weights } = votes;
  if (sums.stride !== voteLanes || cosines.rows !== voteLanes || cosines.columns < counts.length) {
    throw new RangeError(`Votes are summed for ${voteLanes} queries, with a cosine for every text.`);
  }
  const address = (array: ArrayBufferView) => workspace.addressOf(array);
  sums.data.fill(0);
  // prettier-ignore
  workspace.pool.exports.addVotes(
    address(sums.data), address(cosines.data), cosines.stride * 4, counts.length,
    address(counts), address(classes), address(weights), classes.length / counts.length,
    likeness.linear, likeness.square, likeness.cube,
  );
}

/**
 * Over the texts linked to a class, sets `nearest[class, query]` to the highest cosine with the query, and
 * `density[class, query]` to the sum of the cosines' cubes. It runs on the calling thread.
 */
export function measureLinks(
  workspace: Workspace,
  { nearest, density }: { nearest: Matrix; density: Matrix },
  cosines: Matrix,
  { texts, classes, counts }: Links,
): void {
  if (nearest.stride !== voteLanes || density.stride !== voteLanes || cosines.rows !== voteLanes) {
    throw new RangeError(`Links are measured for ${voteLanes} queries.`);
  }
  const address = (array: ArrayBufferView) => workspace.addressOf(array);
  nearest.data.fill(0);
  density.data.fill(0);
  // prettier-ignore
  workspace.pool.exports.addLinks(
    address(nearest.data), address(density.data), address(cosines.data), cosines.stride * 4,
    texts.length, address(texts), address(classes), address(counts),
  );
}
