// Whether the applications work on real data. Nothing here is timed.

import type { Bench } from '../harness/index.js';
import { recoverCategories } from './uses/recovery.js';

export default async function (bench: Bench) {
  if (bench.wants('CCS')) await recoverCategories(bench);
}
