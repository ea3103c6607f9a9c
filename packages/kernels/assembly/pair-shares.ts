// Divides each mention among its context in proportion to the pairs' weights, which are symmetric. A first sweep
// notes each place's total weight. A second adds up, for each pair, the reciprocals of its two places' totals: times
// its weight, that is the sum of its shares. Meanwhile a pair's value is its weight and that sum, both f32.

import { CONTEXT, Context, Contexts, nextContexts } from './contexts';
import { Batch, ownStretch, PLACE } from './mentions';
import { Run } from './runs';

export function clearNotes(place: usize, end: usize): void {
  for (; place < end; place += PLACE) store<f32>(place, 0, 4);
}

/** The open row has an f32 for each column: the pair's weight, or 0. */
export function addTotals(at: usize, end: usize, open: usize): void {
  for (; at < end; at += CONTEXT) {
    const context = changetype<Context>(at);
    const to = context.to;
    let place = context.from;
    let total: f32 = 0;
    do {
      const weight = load<f32>(open + load<u32>(place) * 4);
      total += weight;
      store<f32>(place, load<f32>(place, 4) + weight, 4);
    } while ((place += PLACE) < to);
    store<f32>(context.own, load<f32>(context.own, 4) + total, 4);
  }
}

/** With a `scale` of 0, it clears the open row again. */
function openWeights(run: Run, open: usize, scale: f32): void {
  for (; run.exists; run = run.next) {
    const values = run.values, columns = run.columns; // prettier-ignore
    for (let i: u32 = 0, kept = run.kept; i < kept; i++)
      store<f32>(open + load<u32>(columns + i * 4) * 4, scale * load<f32>(values + i * 8));
  }
}

/**
 * A place's total has terms from many rows, so here a task has some pieces, and goes through the rows in order. Each
 * step takes it a band of rows further, and the first clears the notes.
 */
// prettier-ignore
export function totalMentionsTask(
  task: u32, scratch: usize, tasks: u32, batch: Batch, places: u32, band: u32, bands: u32,
  openRows: usize, openBytes: u32, heads: usize,
): void {
  const open = ownStretch(scratch, openRows, openBytes);
  const first = (batch.pieces * task) / tasks, end = (batch.pieces * (task + 1)) / tasks;
  for (let piece = first; band == 0 && piece < end; piece++) {
    const to = piece + 1 < batch.pieces ? load<u32>(batch.startsOf(piece + 1, 0)) : places;
    clearNotes(batch.places + load<u32>(batch.startsOf(piece, 0)) * PLACE, batch.places + to * PLACE);
  }
  for (let row = batch.firstRowOf(band, bands), endRow = batch.firstRowOf(band + 1, bands); row < endRow; row++) {
    const contexts = Contexts.of(scratch, batch, row, first, end);
    let listed = nextContexts(contexts);
    if (!listed) continue;
    openWeights(Run.first(heads, row), open, 1);
    for (; listed; listed = nextContexts(contexts)) addTotals(contexts.list, listed, open);
    openWeights(Run.first(heads, row), open, 0);
  }
}

/** The open row has an f64 for each column. Only those of the row's pairs are cleared and read, so the rest may be infinite. */
export function addShares(at: usize, end: usize, open: usize): void {
  for (; at < end; at += CONTEXT) {
    const context = changetype<Context>(at);
    const own = f32(1) / load<f32>(context.own, 4), to = context.to; // prettier-ignore
    let place = context.from;
    do {
      const slot = open + load<u32>(place) * 8;
      store<f64>(slot, load<f64>(slot) + f64(own + f32(1) / load<f32>(place, 4)));
    } while ((place += PLACE) < to);
  }
}

// prettier-ignore
export function sharePairsTask(
  task: u32, scratch: usize, tasks: u32, batch: Batch, openRows: usize, openBytes: u32, heads: usize,
): void {
  const open = ownStretch(scratch, openRows, openBytes);
  for (let row = batch.firstRowOf(task, tasks), endRow = batch.firstRowOf(task + 1, tasks); row < endRow; row++) {
    const contexts = Contexts.of(scratch, batch, row, 0, batch.pieces);
    let listed = nextContexts(contexts);
    if (!listed) continue;
    for (let run = Run.first(heads, row); run.exists; run = run.next) {
      const values = run.values, columns = run.columns;
      for (let i: u32 = 0, kept = run.kept; i < kept; i++)
        store<f64>(open + load<u32>(columns + i * 4) * 8, load<f32>(values + i * 8, 4));
    }
    for (; listed; listed = nextContexts(contexts)) addShares(contexts.list, listed, open);
    for (let run = Run.first(heads, row); run.exists; run = run.next) {
      const values = run.values, columns = run.columns;
      for (let i: u32 = 0, kept = run.kept; i < kept; i++)
        store<f32>(values + i * 8, f32(load<f64>(open + load<u32>(columns + i * 4) * 8)), 4);
    }
  }
}
