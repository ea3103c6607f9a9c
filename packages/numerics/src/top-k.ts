/** Up to this many are kept in order as they come. For more, a sort is quicker. */
const mostInserted = 256;

/**
 * The positions of the `k` highest positive scores, the highest first. Ties go to the lower position.
 * @param among Its first `count` are the positions to look at. By default, all are.
 */
export function highest(
  scores: ArrayLike<number>,
  k: number,
  among?: Uint32Array,
  count = scores.length,
): number[] {
  if (k > mostInserted) {
    const positions = Array.from({ length: count }, (_, index) => among?.[index] ?? index);
    return positions
      .filter((at) => scores[at] > 0)
      .sort((a, b) => scores[b] - scores[a] || a - b)
      .slice(0, k);
  }
  const best: number[] = [];
  for (let index = 0; index < count; index++) {
    const position = among ? among[index] : index;
    const score = scores[position];
    if (!(score > 0)) continue;
    let at = best.length;
    for (; at > 0; at--) {
      const other = best[at - 1];
      if (scores[other] > score || (scores[other] === score && other < position)) break;
      if (at < k) best[at] = other;
    }
    if (at < k) best[at] = position;
  }
  return best;
}
