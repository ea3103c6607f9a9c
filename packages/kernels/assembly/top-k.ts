// Exact search by dot product. A query's k places in `scores` and `indices` are a heap with the worst on
// top until every candidate has been offered, and are then sorted.

import { addProduct, BLOCK, clear, PRODUCT_SCRATCH } from './dense';

function isWorse(score: f32, index: u32, otherScore: f32, otherIndex: u32): bool {
  return score < otherScore || (score == otherScore && index > otherIndex);
}

function replaceWorst(scores: usize, indices: usize, size: u32, score: f32, index: u32): void {
  let at: u32 = 0;
  for (let child: u32 = 4; child < size * 4; at = child, child = 2 * child + 4) {
    if (child + 4 < size * 4) {
      const rightScore = load<f32>(scores + child, 4);
      const rightIndex = load<u32>(indices + child, 4);
      if (isWorse(rightScore, rightIndex, load<f32>(scores + child), load<u32>(indices + child))) child += 4;
    }
    const childScore = load<f32>(scores + child);
    const childIndex = load<u32>(indices + child);
    if (!isWorse(childScore, childIndex, score, index)) break;
    store<f32>(scores + at, childScore);
    store<u32>(indices + at, childIndex);
  }
  store<f32>(scores + at, score);
  store<u32>(indices + at, index);
}

/** Candidates come in ascending order, so one that only ties with the worst stays out. */
export function offerScores(scores: usize, indices: usize, k: u32, row: usize, first: u32, count: u32): void {
  for (let four: u32 = 0; four < count; four += 4) {
    if (!v128.any_true(f32x4.gt(v128.load(row + four * 4), v128.load32_splat(scores)))) continue;
    for (let i = four; i < min(four + 4, count); i++) {
      const score = load<f32>(row + i * 4);
      if (score > load<f32>(scores)) replaceWorst(scores, indices, k, score, first + i);
    }
  }
}

function sortHeap(scores: usize, indices: usize, k: u32): void {
  for (let last = k - 1; last > 0; last--) {
    const worstScore = load<f32>(scores);
    const worstIndex = load<u32>(indices);
    replaceWorst(scores, indices, last, load<f32>(scores + last * 4), load<u32>(indices + last * 4));
    store<f32>(scores + last * 4, worstScore);
    store<u32>(indices + last * 4, worstIndex);
  }
}

// prettier-ignore
export function topKTask(
  task: u32, scratch: usize, queriesPerTask: u32, k: u32, depth: u32, scores: usize, indices: usize,
  queries: usize, queryStride: u32, queryCount: u32,
  candidates: usize, candidateStride: u32, candidateCount: u32,
): void {
  const firstQuery = task * queriesPerTask;
  const height = min(queriesPerTask, queryCount - firstQuery);
  const products = scratch + PRODUCT_SCRATCH;
  scores += firstQuery * k * 4;
  indices += firstQuery * k * 4;
  for (let place: u32 = 0; place < height * k; place++) {
    store<f32>(scores + place * 4, -Infinity);
    store<u32>(indices + place * 4, u32.MAX_VALUE);
  }
  for (let first: u32 = 0; first < candidateCount; first += BLOCK) {
    const width = min(BLOCK, candidateCount - first);
    clear(products, BLOCK * 4, height, width);
    addProduct(
      scratch, height, width, depth, 1,
      products, BLOCK * 4,
      queries + firstQuery * queryStride, queryStride, 4,
      candidates + first * candidateStride, candidateStride, 4,
    );
    for (let query: u32 = 0; query < height; query++) {
      offerScores(scores + query * k * 4, indices + query * k * 4, k, products + query * BLOCK * 4, first, width);
    }
  }
  for (let query: u32 = 0; query < height; query++) sortHeap(scores + query * k * 4, indices + query * k * 4, k);
}
