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
  /** A query has a list of places for each group of the candidates. */
  groups: u32;
}

/** The rough product that a candidate must reach to have a chance of a place in this list. */
function barFor(search: Search, list: u32, scale: f32, error: f32): i32 {
  const bar = f32x4.splat(load<f32>(search.scores + list * search.k * 4) * scale - error);
  return i32x4.extract_lane(i32x4.trunc_sat_f32x4_s(bar), 0);
}

function offerTo(search: Search, list: u32, score: f32, candidate: u32): void {
  const places = list * search.k * 4;
  offer(search.scores + places, search.indices + places, search.k, score, candidate);
}

/**
 * Offers a query the candidates of `group` that reach its bar. Unless `queryGroup` is negative, it is offered to those
 * whose `bars` it reaches.
 */
// prettier-ignore
export function offerRow(
  search: Search, query: u32, queryGroup: i32, first: u32, width: u32, group: u32, products: usize, bars: usize, scale: f32,
): void {
  const error = errorBound(search.depth);
  const vector = search.queries + query * search.queryStride;
  const list = query * search.groups + group;
  let bar = i32x4.splat(barFor(search, list, scale, error));
  for (let four: u32 = 0; four < width; four += 4) {
    const rough = v128.load(products + four * 4);
    let lanes = i32x4.bitmask(i32x4.ge_s(rough, i32x4.min_s(bar, v128.load(bars + four * 4))));
    for (; lanes != 0 && four + ctz(lanes) < width; lanes &= lanes - 1) {
      const column = four + ctz(lanes), candidate = first + column;
      const score = dot(vector, search.candidates + candidate * search.candidateStride, search.depth);
      offerTo(search, list, score, candidate);
      bar = i32x4.splat(barFor(search, list, scale, error));
      if (queryGroup < 0) continue;
      const other = candidate * search.groups + queryGroup;
      offerTo(search, other, score, query);
      store<i32>(bars + column * 4, barFor(search, other, scale, error));
    }
  }
}

// prettier-ignore
function searchBlock(
  scratch: usize, search: Search, firstQuery: u32, height: u32, queryGroup: i32, first: u32, width: u32, group: u32,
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
    const list = (first + column) * search.groups + queryGroup;
    store<i32>(bars + column * 4, queryGroup < 0 ? i32.MAX_VALUE : barFor(search, list, scale, errorBound(depth)));
  }
  for (let row: u32 = 0; row < height; row++) {
    offerRow(search, firstQuery + row, queryGroup, first, width, group, scratch + row * PRODUCTS_STRIDE, bars, scale);
  }
}

/** Some queries against every candidate. */
export function topKTask(task: u32, scratch: usize, search: Search, queriesPerTask: u32): void {
  const firstQuery = task * queriesPerTask;
  const height = min(queriesPerTask, search.queryCount - firstQuery);
  for (let first: u32 = 0; first < search.candidateCount; first += SIDE) {
    searchBlock(scratch, search, firstQuery, height, -1, first, min(SIDE, search.candidateCount - first), 0);
  }
}

/**
 * Where the queries are the candidates, a product serves both its rows. An odd number of blocks of rows meet as in a
 * round-robin tournament: in each round one meets itself and the others pair off, so no two tasks share a heap.
 * A block is three words: its first row, its rows and their group.
 */
export function mutualTopKTask(task: u32, scratch: usize, search: Search, blocks: usize, count: u32): void {
  const perRound = (count + 1) / 2;
  const round = task / perRound, distance = task % perRound; // prettier-ignore
  const one = blocks + ((round + distance) % count) * 12;
  const other = blocks + ((round + count - distance) % count) * 12;
  if (load<u32>(one, 4) == 0 || load<u32>(other, 4) == 0) return;
  // prettier-ignore
  searchBlock(
    scratch, search,
    load<u32>(one), load<u32>(one, 4), distance > 0 ? load<i32>(one, 8) : -1,
    load<u32>(other), load<u32>(other, 4), load<u32>(other, 8),
  );
}

export function sortHeapsTask(task: u32, _scratch: usize, search: Search, queriesPerTask: u32): void {
  const end = min(search.queryCount, (task + 1) * queriesPerTask) * search.groups;
  for (let list = task * queriesPerTask * search.groups; list < end; list++)
    sortHeap(search.scores + list * search.k * 4, search.indices + list * search.k * 4, search.k);
}
