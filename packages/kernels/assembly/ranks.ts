// How many scores are ahead of one. A score is `weight · similarities[i] + prior[i]`, and NaN is ahead of nothing.

import { addTimes } from './lanes';

/** Of the first `count` scores, those above the target's, and those before it that equal it. */
export function countAhead(similarities: usize, prior: usize, count: u32, weight: f32, target: u32): u32 {
  const own = load<f32>(prior + target * 4) + weight * load<f32>(similarities + target * 4);
  const bar = f32x4.splat(own);
  const weights = f32x4.splat(weight);
  // A comparison that holds gives −1.
  let lanes = i32x4.splat(0);
  let ahead: u32 = 0;
  let at: u32 = 0;
  for (; at + 16 <= target * 4; at += 16) {
    const scores = addTimes(v128.load(prior + at), weights, v128.load(similarities + at));
    lanes = i32x4.sub(lanes, f32x4.ge(scores, bar));
  }
  for (; at < target * 4; at += 4)
    ahead += u32(load<f32>(prior + at) + weight * load<f32>(similarities + at) >= own);
  for (; at + 16 <= count * 4; at += 16) {
    const scores = addTimes(v128.load(prior + at), weights, v128.load(similarities + at));
    lanes = i32x4.sub(lanes, f32x4.gt(scores, bar));
  }
  for (; at < count * 4; at += 4)
    ahead += u32(load<f32>(prior + at) + weight * load<f32>(similarities + at) > own);
  ahead += i32x4.extract_lane(lanes, 0) + i32x4.extract_lane(lanes, 1);
  return ahead + i32x4.extract_lane(lanes, 2) + i32x4.extract_lane(lanes, 3);
}
