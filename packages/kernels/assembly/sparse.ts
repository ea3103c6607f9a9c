// Compressed rows times a dense matrix. A task sums a strip of 32 columns for a run of rows. Where rows are
// long, it passes over them once for each band of the dense strip, which it first packs to fit the cache.
// An entry is summed in the order of its row either way.
//
// Scratch: the sums (128 bytes a row), each row's next entry, the packed band.

import { clear } from './dense';

const STRIP: u32 = 32;
const STRIP_BYTES: u32 = STRIP * 4;
const MOST_ROWS: u32 = 2048;
const BAND: u32 = 2048;

/** Adds entries to `sum` until one lies outside the band, and gives its position. */
// prettier-ignore
export function addSparseRow(
  sum: usize, entry: u32, end: u32, columns: usize, values: usize,
  band: usize, stride: u32, bandStart: u32, bandRows: u32,
): u32 {
  let s0 = v128.load(sum), s1 = v128.load(sum, 16), s2 = v128.load(sum, 32), s3 = v128.load(sum, 48);
  let s4 = v128.load(sum, 64), s5 = v128.load(sum, 80), s6 = v128.load(sum, 96), s7 = v128.load(sum, 112);
  for (; entry < end; entry++) {
    const row = load<u32>(columns + entry * 4) - bandStart;
    if (row >= bandRows) break;
    const from = band + row * stride;
    const value = v128.load32_splat(values + entry * 4);
    s0 = f32x4.add(s0, f32x4.mul(value, v128.load(from)));
    s1 = f32x4.add(s1, f32x4.mul(value, v128.load(from, 16)));
    s2 = f32x4.add(s2, f32x4.mul(value, v128.load(from, 32)));
    s3 = f32x4.add(s3, f32x4.mul(value, v128.load(from, 48)));
    s4 = f32x4.add(s4, f32x4.mul(value, v128.load(from, 64)));
    s5 = f32x4.add(s5, f32x4.mul(value, v128.load(from, 80)));
    s6 = f32x4.add(s6, f32x4.mul(value, v128.load(from, 96)));
    s7 = f32x4.add(s7, f32x4.mul(value, v128.load(from, 112)));
  }
  v128.store(sum, s0); v128.store(sum, s1, 16); v128.store(sum, s2, 32); v128.store(sum, s3, 48);
  v128.store(sum, s4, 64); v128.store(sum, s5, 80); v128.store(sum, s6, 96); v128.store(sum, s7, 112);
  return entry;
}

function copyRows(to: usize, toStride: u32, from: usize, fromStride: u32, rows: u32, columns: u32): void {
  for (let row: u32 = 0; row < rows; row++, to += toStride, from += fromStride) {
    let at: u32 = 0;
    for (; at + 16 <= columns * 4; at += 16) v128.store(to + at, v128.load(from + at));
    for (; at < columns * 4; at += 4) store<f32>(to + at, load<f32>(from + at));
  }
}

// prettier-ignore
export function multiplySparseTask(
  task: u32, scratch: usize, rowsPerTask: u32, rows: u32, width: u32, depth: u32, accumulate: bool,
  out: usize, outStride: u32,
  rowStarts: usize, columns: usize, values: usize,
  dense: usize, denseStride: u32,
): void {
  const strips = (width + STRIP - 1) / STRIP;
  const firstRow = (task / strips) * rowsPerTask;
  const firstColumn = (task % strips) * STRIP;
  const height = min(rowsPerTask, rows - firstRow);
  const stripWidth = min(STRIP, width - firstColumn);
  const corner = out + firstRow * outStride + firstColumn * 4;
  const strip = dense + firstColumn * 4;
  const starts = rowStarts + firstRow * 4;
  const sums = scratch;
  const cursors = sums + MOST_ROWS * STRIP_BYTES;
  const band = cursors + MOST_ROWS * 4;

  clear(sums, STRIP_BYTES, height, STRIP);
  if (accumulate) copyRows(sums, STRIP_BYTES, corner, outStride, height, stripWidth);
  copyRows(cursors, 0, starts, 0, 1, height);

  const entries = load<u32>(starts + height * 4) - load<u32>(starts);
  const worthPacking = entries / 8 > depth;
  for (let bandStart: u32 = 0; worthPacking && bandStart < depth; bandStart += BAND) {
    const bandRows = min(BAND, depth - bandStart);
    copyRows(band, STRIP_BYTES, strip + bandStart * denseStride, denseStride, bandRows, STRIP);
    for (let row: u32 = 0; row < height; row++) {
      const next = addSparseRow(
        sums + row * STRIP_BYTES, load<u32>(cursors + row * 4), load<u32>(starts + row * 4, 4), columns, values,
        band, STRIP_BYTES, bandStart, bandRows,
      );
      store<u32>(cursors + row * 4, next);
    }
  }
  // All of a short row, and what the bands left of one whose columns do not ascend.
  for (let row: u32 = 0; row < height; row++) {
    addSparseRow(
      sums + row * STRIP_BYTES, load<u32>(cursors + row * 4), load<u32>(starts + row * 4, 4), columns, values,
      strip, denseStride, 0, depth,
    );
  }
  copyRows(corner, outStride, sums, STRIP_BYTES, height, stripWidth);
}

/** Adds `weight` times a sparse row, whose columns ascend, to a dense row of `width` floats. */
export function scatterRow(
  dense: usize,
  width: u32,
  columns: usize,
  values: usize,
  entries: u32,
  weight: f32,
): void {
  for (const end = columns + entries * 4; columns < end; columns += 4, values += 4) {
    const column = load<u32>(columns);
    if (column >= width) return;
    store<f32>(dense + column * 4, load<f32>(dense + column * 4) + weight * load<f32>(values));
  }
}
