/** Up to this many are kept in order as they come. For more, a sort is quicker. */
const mostInserted = 256;
/** The best so far, with room for the one that is pushed out. */
const keptScores = new Float64Array(mostInserted + 1);
const keptPositions = new Uint32Array(mostInserted + 1);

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
  let size = 0;
  for (let index = 0; index < count && k > 0; index++) {
    const position = among ? among[index] : index;
    const score = scores[position];
    if (!(score > 0) || (size === k && score < keptScores[k - 1])) continue;
    let at = size;
    for (; at > 0; at--) {
      const other = keptScores[at - 1];
      if (other > score || (other === score && keptPositions[at - 1] < position)) break;
      keptScores[at] = other;
      keptPositions[at] = keptPositions[at - 1];
    }
    keptScores[at] = score;
    keptPositions[at] = position;
    if (size < k) size++;
  }
  for (let at = 0; at < size; at++) best.push(keptPositions[at]);
  return best;
}
