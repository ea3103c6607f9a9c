// Lists what a tile's four inputs must predict, as cells from `first` on. Each function gives the cells' end.

import { sumOfLanes } from './lanes';
import { Cell, CELL_BYTES, Model } from './skipgram-layout';

export function addCell(at: usize, row: usize, yes: v128, all: v128): usize {
  const cell = changetype<Cell>(at);
  cell.yes = yes;
  cell.all = all;
  cell.row = row;
  cell.left = cell.right = 0;
  return at + CELL_BYTES;
}

/** Adds the path to a concept. Paths share the cells of the nodes that they have in common. */
function addPath(model: Model, first: usize, end: usize, concept: u32, lanes: v128): usize {
  let step = model.pathSteps + load<u32>(model.pathStarts + concept * 4) * 4;
  const lastStep = model.pathSteps + load<u32>(model.pathStarts + concept * 4, 4) * 4;
  // The root is the first cell, and nothing links to it: making it overwrites this link.
  let at = end > first ? first : 0;
  let link = first + offsetof<Cell>('left');
  for (; at != 0 && step < lastStep; step += 4) {
    const branch = load<u32>(step) & 1;
    const cell = changetype<Cell>(at);
    cell.all = f32x4.add(cell.all, lanes);
    cell.yes = f32x4.add(cell.yes, v128.and(lanes, i32x4.splat(-branch)));
    link = at + offsetof<Cell>('left') + branch * 4;
    at = load<usize>(link);
  }
  for (; step < lastStep; step += 4) {
    const branch = load<u32>(step) & 1;
    store<usize>(link, end);
    link = end + offsetof<Cell>('left') + branch * 4;
    const row = model.outputs + (load<u32>(step) >> 1) * model.rowStride;
    end = addCell(end, row, v128.and(lanes, i32x4.splat(-branch)), lanes);
  }
  return end;
}

/** The tile's contexts. `before` and `after` are each input's reach. */
export function addContexts(model: Model, first: usize, tile: u32, before: v128, after: v128): usize {
  const positions = i32x4.add(i32x4.splat(tile * 4), i32x4(0, 1, 2, 3));
  const from = i32x4.sub(positions, before);
  const to = i32x4.add(positions, after);
  let end = first;
  for (let position = leastLane(from), last = -leastLane(i32x4.neg(to)); position <= last; position++) {
    const here = i32x4.splat(position);
    const inReach = v128.andnot(
      v128.and(i32x4.le_s(from, here), i32x4.le_s(here, to)),
      i32x4.eq(here, positions),
    );
    if (!v128.any_true(inReach)) continue;
    const lanes = v128.and(inReach, f32x4.splat(1));
    const concept = load<u32>(model.words + position * 8);
    if (model.negatives == 0) end = addPath(model, first, end, concept, lanes);
    else end = addCell(end, model.outputs + concept * model.rowStride, lanes, lanes);
  }
  return end;
}

/**
 * A tile with many pairs draws several sets of negatives, weighted so that each pair meets `negatives` in all.
 * Tiles with few pairs draw the same set as their neighbours, whose rows are then still in the cache.
 */
export function addNegatives(model: Model, end: usize, seed: u64, pairsBefore: u32, pairs: v128): usize {
  const set = splitMix(splitMix(seed) + pairsBefore / model.pairsPerSet);
  const draws = max(model.negatives, (model.negatives * u32(sumOfLanes(pairs))) / model.pairsPerSet);
  const weights = f32x4.mul(pairs, f32x4.splat(f32(model.negatives) / f32(draws)));
  for (let drawn: u32 = 0; drawn < draws; drawn++) {
    const bits = splitMix(set + drawn);
    const slot = u32(((bits >> 32) * model.concepts) >> 32);
    const entry = model.noise + slot * 8;
    const concept = select<u32>(slot, load<u32>(entry, 4), u32(bits) < load<u32>(entry));
    end = addCell(end, model.outputs + concept * model.rowStride, f32x4.splat(0), weights);
  }
  return end;
}

function splitMix(counter: u64): u64 {
  let bits = counter * u64(0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * u64(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * u64(0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}

function leastLane(lanes: v128): i32 {
  const halves = i32x4.min_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return min(i32x4.extract_lane(halves, 0), i32x4.extract_lane(halves, 1));
}
