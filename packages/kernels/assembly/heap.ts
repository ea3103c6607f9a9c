// A query's k places in `scores` and `indices` are a heap with the worst on top until every candidate has been
// offered, and are then sorted. Ties go to the lower index, so the order of the offers makes no difference.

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

export function sortHeap(scores: usize, indices: usize, k: u32): void {
  for (let last = k - 1; last > 0; last--) {
    const worstScore = load<f32>(scores);
    const worstIndex = load<u32>(indices);
    replaceWorst(scores, indices, last, load<f32>(scores + last * 4), load<u32>(indices + last * 4));
    store<f32>(scores + last * 4, worstScore);
    store<u32>(indices + last * 4, worstIndex);
  }
}

export function offer(scores: usize, indices: usize, k: u32, score: f32, index: u32): void {
  if (isWorse(load<f32>(scores), load<u32>(indices), score, index))
    replaceWorst(scores, indices, k, score, index);
}
