// The usual five epochs on NHDS, once each, which is long enough for the scores to mean something.

import type { Bench } from '../harness/index.js';
import { contest, nhdsBags, settings, writeBags } from './word2vec/contest.js';

export default async function (bench: Bench) {
  const path = await writeBags(bench, await nhdsBags(bench));
  for (const [name, setting] of Object.entries(settings)) {
    await contest(bench, `${name}: NHDS, 5 epochs`, {
      path,
      settings: { ...setting, epochs: 5 },
      modes: ['file'],
      rounds: 1,
    });
  }
}
