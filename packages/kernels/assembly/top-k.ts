// Exact search by dot product. Rough products rule out the pairs that, even at the limit of their error, are worse
// than a query's k best so far. Only the rest are scored in floats, so the rough ones never reach the result.

import { offer, sortHeap } from './heap';
import {
  dot,
  errorBound,
  PRODUCTS_STRIDE,
  ROUGH_SCRATCH,
  roughProducts,
  scaleOf,
  SIDE,
} from './rough-products';

/** As `topK` in src/workspace.ts writes it. */
@unmanaged
class Search {
  k: u32;
  depth: u32;
  scores: usize;
  indices: usize;
  queries: usize;
  queryStride: u32;
  queryCount: u32;
  candidates: usize;
  candidateStride: u32;
  candidateCount: u32;
}

/** The rough product that a candidate must reach to have a chance of a place. */
function barFor(search: Search, query: u32, scale: f32, error: f32): i32 {
  const bar = f32x4.splat(load<f32>(search.scores + query * search.k * 4) * scale - error);
  return i32x4.extract_lane(i32x4.trunc_sat_f32x4_s(bar), 0);
}

function offerTo(search: Search, query: u32, score: f32, candidate: u32): void {
  const places = query * search.k * 4;
  offer(search.scores + places, search.indices + places, search.k, score, candidate);
}

/** Offers a query the candidates that reach its bar. If `mutual`, it is offered to those whose `bars` it reaches. */
// prettier-ignore
export function offerRow(
  search: Search, query: u32, first: u32, width: u32, products: usize, bars: usize, mutual: bool, scale: f32,
): void {
  const error = errorBound(search.depth);
  const vector = search.queries + query * search.queryStride;
  let bar = i32x4.splat(barFor(search, query, scale, error));
  for (let four: u32 = 0; four < width; four += 4) {
    const rough = v128.load(products + four * 4);
    let lanes = i32x4.bitmask(i32x4.ge_s(rough, i32x4.min_s(bar, v128.load(bars + four * 4))));
    for (; lanes != 0 && four + ctz(lanes) < width; lanes &= lanes - 1) {
      const column = four + ctz(lanes), candidate = first + column;
      const score = dot(vector, search.candidates + candidate * search.candidateStride, search.depth);
      offerTo(search, query, score, candidate);
      bar = i32x4.splat(barFor(search, query, scale, error));
      if (!mutual) continue;
      offerTo(search, candidate, score, query);
      store<i32>(bars + column * 4, barFor(search, candidate, scale, error));
    }
  }
}

// prettier-ignore
function searchBlock(
  scratch: usize, search: Search, firstQuery: u32, height: u32, first: u32, width: u32, mutual: bool,
): void {
  const depth = search.depth;
  const queries = search.queries + firstQuery * search.queryStride;
  const candidates = search.candidates + first * search.candidateStride;
  const queryScale = scaleOf(queries, search.queryStride, height, depth);
  const candidateScale = scaleOf(candidates, search.candidateStride, width, depth);
  roughProducts(
    scratch, depth,
    queries, search.queryStride, height, queryScale,
    candidates, search.candidateStride, width, candidateScale,
  );
  const scale = queryScale * candidateScale;
  const bars = scratch + ROUGH_SCRATCH;
  for (let column: u32 = 0; column < width; column++) {
    store<i32>(bars + column * 4, mutual ? barFor(search, first + column, scale, errorBound(depth)) : i32.MAX_VALUE);
  }
  for (let row: u32 = 0; row < height; row++) {
    offerRow(search, firstQuery + row, first, width, scratch + row * PRODUCTS_STRIDE, bars, mutual, scale);
  }
}

/** Some queries against every candidate. */
export function topKTask(task: u32, scratch: usize, search: Search, queriesPerTask: u32): void {
  const firstQuery = task * queriesPerTask;
  const height = min(queriesPerTask, search.queryCount - firstQuery);
  for (let first: u32 = 0; first < search.candidateCount; first += SIDE) {
    searchBlock(scratch, search, firstQuery, height, first, min(SIDE, search.candidateCount - first), false);
  }
}

/**
 * Where the queries are the candidates, a product serves both its rows. An odd number of blocks of rows meet as in a
 * round-robin tournament: in each round one meets itself and the others pair off, so no two tasks share a heap.
 */
export function mutualTopKTask(task: u32, scratch: usize, search: Search, blocks: u32, side: u32): void {
  const perRound = (blocks + 1) / 2;
  const round = task / perRound, distance = task % perRound; // prettier-ignore
  const one = ((round + distance) % blocks) * side;
  const other = ((round + blocks - distance) % blocks) * side;
  const count = search.queryCount;
  if (max(one, other) >= count) return;
  searchBlock(scratch, search, one, min(side, count - one), other, min(side, count - other), distance > 0);
}

export function sortHeapsTask(task: u32, _scratch: usize, search: Search, queriesPerTask: u32): void {
  for (
    let query = task * queriesPerTask;
    query < min(search.queryCount, (task + 1) * queriesPerTask);
    query++
  ) {
    sortHeap(search.scores + query * search.k * 4, search.indices + query * search.k * 4, search.k);
  }
}
