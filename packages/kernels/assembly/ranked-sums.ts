// Whether a wanted column is among the largest of a row of A plus a row of B, for every two such rows.
// Row i of A wants the columns at wantedStarts[i] up to wantedStarts[i + 1]. `found` has a u32 for each
// pair of rows, those of A's first row first.

/** Columns between looks at the count. Most rows of sums pass the limit early. */
const STRETCH: u32 = 128;

/** How many of the sums reach `bar`. Past `limit`, it may stop counting. */
export function countReaching(a: usize, b: usize, columns: u32, bar: f32, limit: u32): u32 {
  const bars = f32x4.splat(bar);
  const wholeBytes = (columns & ~15) * 4;
  let count: u32 = 0;
  let at: u32 = 0;
  while (at < wholeBytes) {
    let lanes = i32x4.splat(0);
    for (const end = min(at + STRETCH * 4, wholeBytes); at < end; at += 64) {
      const x = a + at;
      const y = b + at;
      // A comparison that holds gives −1.
      lanes = i32x4.sub(lanes, f32x4.le(bars, f32x4.add(v128.load(x), v128.load(y))));
      lanes = i32x4.sub(lanes, f32x4.le(bars, f32x4.add(v128.load(x, 16), v128.load(y, 16))));
      lanes = i32x4.sub(lanes, f32x4.le(bars, f32x4.add(v128.load(x, 32), v128.load(y, 32))));
      lanes = i32x4.sub(lanes, f32x4.le(bars, f32x4.add(v128.load(x, 48), v128.load(y, 48))));
    }
    count += i32x4.extract_lane(lanes, 0) + i32x4.extract_lane(lanes, 1);
    count += i32x4.extract_lane(lanes, 2) + i32x4.extract_lane(lanes, 3);
    if (count > limit) return count;
  }
  for (; at < columns * 4; at += 4) count += u32(load<f32>(a + at) + load<f32>(b + at) >= bar);
  return count;
}

// prettier-ignore
export function rankedSumsTask(
  task: u32, _scratch: usize, rowsPerTask: u32, places: u32, columns: u32,
  found: usize, wantedStarts: usize, wantedColumns: usize,
  a: usize, aStride: u32, aRows: u32,
  b: usize, bStride: u32, bRows: u32,
): void {
  for (let i: u32 = 0; i < aRows; i++) {
    const aRow = a + i * aStride;
    const first = load<u32>(wantedStarts + i * 4);
    const last = load<u32>(wantedStarts + i * 4, 4);
    for (let j = task * rowsPerTask; j < min((task + 1) * rowsPerTask, bRows); j++) {
      const bRow = b + j * bStride;
      let best: f32 = -Infinity;
      for (let wanted = first; wanted < last; wanted++) {
        const at = load<u32>(wantedColumns + wanted * 4) * 4;
        const sum = load<f32>(aRow + at) + load<f32>(bRow + at);
        best = select(sum, best, sum > best);
      }
      const isFound = first < last && countReaching(aRow, bRow, columns, best, places) <= places;
      store<u32>(found + (i * bRows + j) * 4, u32(isFound));
    }
  }
}
