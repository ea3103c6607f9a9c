// Dense products. Both factors are read as `lines` (rows of A, columns of B) that run along the shared
// depth. An entry is summed in the order of depth, a slab at a time, however the result is cut into tasks.

import { storeTransposed } from './lanes';

/** The depth of a slab, and the most lines of either factor in one block. */
export const BLOCK: u32 = 256;
const PACKED_BYTES: u32 = BLOCK * BLOCK * 4;

/** Copies lines into panels of four, each `depth` vectors long. Lines past the last are zero. */
export function pack(to: usize, from: usize, lines: u32, depth: u32, lineStep: u32, depthStep: u32): void {
  for (let line: u32 = 0; line < lines; line += 4, to += depth * 16, from += 4 * lineStep) {
    const whole = line + 4 <= lines;
    let k: u32 = 0;
    if (whole && lineStep == 4) {
      for (; k < depth; k++) v128.store(to + k * 16, v128.load(from + k * depthStep));
    } else if (whole && depthStep == 4) {
      for (; k + 4 <= depth; k += 4) transposeFour(to + k * 16, from + k * 4, lineStep);
    }
    for (; k < depth; k++) {
      for (let lane: u32 = 0; lane < 4; lane++) {
        const value = line + lane < lines ? load<f32>(from + lane * lineStep + k * depthStep) : 0;
        store<f32>(to + k * 16 + lane * 4, value);
      }
    }
  }
}

function transposeFour(to: usize, from: usize, stride: u32): void {
  const third = from + 2 * stride;
  storeTransposed(to, v128.load(from), v128.load(from + stride), v128.load(third), v128.load(third + stride));
}

/** Writes to `tile` the 4 × 8 product of one panel of A and two of B, summed in registers. */
export function multiplyTile(tile: usize, a: usize, b: usize, depth: u32): void {
  let left0 = f32x4.splat(0), left1 = left0, left2 = left0, left3 = left0; // prettier-ignore
  let right0 = left0, right1 = left0, right2 = left0, right3 = left0; // prettier-ignore
  const panel = depth * 16;
  for (const end = a + panel; a < end; a += 16, b += 16) {
    const left = v128.load(b);
    const right = v128.load(b + panel);
    let factor = v128.load32_splat(a);
    left0 = f32x4.add(left0, f32x4.mul(factor, left));
    right0 = f32x4.add(right0, f32x4.mul(factor, right));
    factor = v128.load32_splat(a, 4);
    left1 = f32x4.add(left1, f32x4.mul(factor, left));
    right1 = f32x4.add(right1, f32x4.mul(factor, right));
    factor = v128.load32_splat(a, 8);
    left2 = f32x4.add(left2, f32x4.mul(factor, left));
    right2 = f32x4.add(right2, f32x4.mul(factor, right));
    factor = v128.load32_splat(a, 12);
    left3 = f32x4.add(left3, f32x4.mul(factor, left));
    right3 = f32x4.add(right3, f32x4.mul(factor, right));
  }
  v128.store(tile, left0);
  v128.store(tile, right0, 16);
  v128.store(tile, left1, 32);
  v128.store(tile, right1, 48);
  v128.store(tile, left2, 64);
  v128.store(tile, right2, 80);
  v128.store(tile, left3, 96);
  v128.store(tile, right3, 112);
}

function addTile(out: usize, stride: u32, tile: usize, rows: u32, columns: u32, scale: f32): void {
  const factor = f32x4.splat(scale);
  for (let row: u32 = 0; row < rows; row++, out += stride, tile += 32) {
    if (columns == 8) {
      v128.store(out, f32x4.add(v128.load(out), f32x4.mul(factor, v128.load(tile))));
      v128.store(out, f32x4.add(v128.load(out, 16), f32x4.mul(factor, v128.load(tile, 16))), 16);
    } else {
      for (let at: u32 = 0; at < columns * 4; at += 4) {
        store<f32>(out + at, load<f32>(out + at) + scale * load<f32>(tile + at));
      }
    }
  }
}

export function clear(out: usize, stride: u32, rows: u32, columns: u32): void {
  for (let row: u32 = 0; row < rows; row++, out += stride) {
    let at: u32 = 0;
    for (; at + 16 <= columns * 4; at += 16) v128.store(out + at, f32x4.splat(0));
    for (; at < columns * 4; at += 4) store<f32>(out + at, 0);
  }
}

/** Adds `scale · A · B` to a result of at most BLOCK × BLOCK. */
// prettier-ignore
function addProduct(
  scratch: usize, rows: u32, columns: u32, depth: u32, scale: f32,
  out: usize, stride: u32,
  a: usize, aLineStep: u32, aDepthStep: u32,
  b: usize, bLineStep: u32, bDepthStep: u32,
): void {
  const packedA = scratch;
  const packedB = packedA + PACKED_BYTES;
  const tile = packedB + PACKED_BYTES;
  for (let k: u32 = 0; k < depth; k += BLOCK) {
    const slab = min(BLOCK, depth - k);
    pack(packedA, a + k * aDepthStep, rows, slab, aLineStep, aDepthStep);
    pack(packedB, b + k * bDepthStep, columns, slab, bLineStep, bDepthStep);
    for (let row: u32 = 0; row < rows; row += 4) {
      for (let column: u32 = 0; column < columns; column += 8) {
        multiplyTile(tile, packedA + row * slab * 4, packedB + column * slab * 4, slab);
        const corner = out + row * stride + column * 4;
        addTile(corner, stride, tile, min(4, rows - row), min(8, columns - column), scale);
      }
    }
  }
}

/** One square of `side` rows and columns of the result. */
// prettier-ignore
export function multiplyTask(
  task: u32, scratch: usize, side: u32, rows: u32, columns: u32, depth: u32, scale: f32, accumulate: bool,
  out: usize, stride: u32,
  a: usize, aLineStep: u32, aDepthStep: u32,
  b: usize, bLineStep: u32, bDepthStep: u32,
): void {
  const across = (columns + side - 1) / side;
  const row = (task / across) * side;
  const column = (task % across) * side;
  const height = min(side, rows - row);
  const width = min(side, columns - column);
  const corner = out + row * stride + column * 4;
  if (!accumulate) clear(corner, stride, height, width);
  addProduct(
    scratch, height, width, depth, scale,
    corner, stride,
    a + row * aLineStep, aLineStep, aDepthStep,
    b + column * bLineStep, bLineStep, bDepthStep,
  );
}
