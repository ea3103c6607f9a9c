import type { Bench } from '../harness/index.js';
import { scoreModels } from './phrases/score.js';
import { hpoLayPhrases, labelledSets } from './phrases/sets.js';

/** The accuracy of the encoder, alone and with `ngrams`. Needs @huggingface/transformers and the hub. */
export default async function (bench: Bench) {
  const encoder = { use: 'encoder', model: 'Xenova/all-MiniLM-L6-v2' };
  const models = {
    encoder,
    'ngrams and encoder': { use: 'ensemble', members: [{ use: 'ngrams' }, encoder] },
  };
  const sets = { ...labelledSets(bench), HPO: await hpoLayPhrases(bench) };
  for (const [name, set] of Object.entries(sets)) await scoreModels(bench, name, set, models);
}
