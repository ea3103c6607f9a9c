import type { Bench } from '../harness/index.js';
import { scoreModels } from './phrases/score.js';
import { hpoLayPhrases, labelledSets } from './phrases/sets.js';

/** The accuracy of the default normaliser, over all folds of every set. */
export default async function (bench: Bench) {
  const sets = { ...labelledSets(bench), HPO: await hpoLayPhrases(bench) };
  for (const [name, set] of Object.entries(sets))
    await scoreModels(bench, name, set, { ngrams: { use: 'ngrams' } });
}
