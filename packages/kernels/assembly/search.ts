// The steps of a search in an inverted index. Lists of rows and of positions are u32, and scores f32.

/** Adds `weight` times some postings to `sums`, and lists each row that had no sum yet. Gives the list's length. */
// prettier-ignore
export function addPostings(
  sums: usize, touched: usize, count: u32, rows: usize, values: usize, entries: u32, weight: f32,
): u32 {
  for (const end = rows + entries * 4; rows < end; rows += 4, values += 4) {
    const row = load<u32>(rows);
    const sum = load<f32>(sums + row * 4);
    store<u32>(touched + count * 4, row);
    count += u32(sum == 0);
    store<f32>(sums + row * 4, sum + weight * load<f32>(values));
  }
  return count;
}

/** Moves the sums of the listed rows to `scores`, and leaves zeros. */
export function takeSums(scores: usize, sums: usize, touched: usize, count: u32): void {
  for (let at: u32 = 0; at < count * 4; at += 4) {
    const sum = sums + load<u32>(touched + at) * 4;
    store<f32>(scores + at, load<f32>(sum));
    store<f32>(sum, 0);
  }
}

/** The dot product of a dense query with each listed row of a sparse matrix. */
// prettier-ignore
export function scoreRows(
  scores: usize, rows: usize, count: u32, query: usize, rowStarts: usize, columns: usize, values: usize,
): void {
  for (let at: u32 = 0; at < count * 4; at += 4) {
    const start = rowStarts + load<u32>(rows + at) * 4;
    let sum: f32 = 0;
    for (let entry = load<u32>(start) * 4, end = load<u32>(start, 4) * 4; entry < end; entry += 4) {
      sum += load<f32>(values + entry) * load<f32>(query + load<u32>(columns + entry) * 4);
    }
    store<f32>(scores + at, sum);
  }
}

export function countAbove(scores: usize, count: u32, bar: f32): u32 {
  const bars = f32x4.splat(bar);
  const end = scores + count * 4;
  let lanes = i32x4.splat(0);
  for (; scores + 64 <= end; scores += 64) {
    // A comparison that holds gives −1.
    const first = i32x4.add(f32x4.lt(bars, v128.load(scores)), f32x4.lt(bars, v128.load(scores, 16)));
    const second = i32x4.add(f32x4.lt(bars, v128.load(scores, 32)), f32x4.lt(bars, v128.load(scores, 48)));
    lanes = i32x4.sub(lanes, i32x4.add(first, second));
  }
  let above = i32x4.extract_lane(lanes, 0) + i32x4.extract_lane(lanes, 1);
  above += i32x4.extract_lane(lanes, 2) + i32x4.extract_lane(lanes, 3);
  for (; scores < end; scores += 4) above += i32(load<f32>(scores) > bar);
  return above;
}

/** Lists, in ascending order, the positions of the `k` largest positive cosines. It bisects for the bar. */
export function selectLargest(positions: usize, scores: usize, count: u32, k: u32): u32 {
  let low: f32 = 0;
  let high: f32 = 1.0625;
  let aboveHigh: u32 = 0;
  for (let step = 0; step < 14 && aboveHigh < k && k < count; step++) {
    const middle = (low + high) / 2;
    const above = countAbove(scores, count, middle);
    if (above > k) low = middle;
    else {
      high = middle;
      aboveHigh = above;
    }
  }
  let ties = k - aboveHigh;
  const bars = f32x4.splat(ties > 0 ? low : high);
  let found: u32 = 0;
  for (let four: u32 = 0; four < count; four += 4) {
    let lanes = i32x4.bitmask(f32x4.lt(bars, v128.load(scores + four * 4)));
    for (; lanes != 0; lanes &= lanes - 1) {
      const at = four + ctz(lanes);
      if (at >= count || found == k) break;
      if (load<f32>(scores + at * 4) <= high) {
        if (ties == 0) continue;
        ties--;
      }
      store<u32>(positions + found++ * 4, at);
    }
  }
  return found;
}
