// One epoch on NHDS, beside both of gensim's ways of reading bags.

import type { Bench } from '../harness/index.js';
import { contest, nhdsBags, settings, writeBags } from './word2vec/contest.js';

export default async function (bench: Bench) {
  const path = await writeBags(bench, await nhdsBags(bench));
  for (const [name, setting] of Object.entries(settings)) {
    await contest(bench, `${name}: NHDS, 1 epoch`, {
      path,
      settings: { ...setting, epochs: 1 },
      tenth: true,
    });
  }
}
