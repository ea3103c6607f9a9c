import type { Bench } from '../harness/index.js';
import { scoreModels } from './phrases/score.js';
import { hpoLayPhrases, labelledSets } from './phrases/sets.js';

/** What the model-written thesaurus is worth: on HPO, whose wording its writer knew, and on each other set's first fold. */
export default async function (bench: Bench) {
  const sets = { HPO: await hpoLayPhrases(bench), ...labelledSets(bench) };
  for (const [name, { folds, ...set }] of Object.entries(sets)) {
    // Automatic answers are not the question here, and `precision: 1` saves measuring them.
    const entry = { ...set, ...(Array.isArray(folds) && { folds: folds.slice(0, 1) }), precision: 1 };
    await scoreModels(bench, name, entry, {
      'With the thesaurus': { use: 'ngrams' },
      Without: { use: 'ngrams', synonyms: false },
    });
  }
}
