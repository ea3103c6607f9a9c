import type { Bench } from '../harness/index.js';
import { scoreModels } from './phrases/score.js';
import { hpoLayPhrases, labelledSets } from './phrases/sets.js';

/**
 * The accuracy of the encoder, alone and with `ngrams`. Needs @huggingface/transformers, and either the hub or a
 * model's folder in BENCH_ENCODER.
 */
export default async function (bench: Bench) {
  const path = process.env.BENCH_ENCODER;
  const encoder = { use: 'encoder', ...(path ? { path } : { model: 'Xenova/all-MiniLM-L6-v2' }) };
  const ensemble = { use: 'ensemble', members: [{ use: 'ngrams' }, encoder] };
  const { AskAPatient, PsyTAR } = labelledSets(bench);
  await scoreModels(bench, 'PsyTAR', PsyTAR, { encoder, ensemble });
  await scoreModels(bench, 'AskAPatient', AskAPatient, { ensemble });
  await scoreModels(bench, 'HPO', await hpoLayPhrases(bench), { encoder, ensemble });
}
