import type { Bench } from '../harness/index.js';
import { scoreModels } from './phrases/score.js';
import { askAPatient } from './phrases/sets.js';
import { glove } from './phrases/vector-files.js';

/** The paper's models on AskAPatient, and what each lexical step adds on its first fold. */
export default async function (bench: Bench) {
  const set = askAPatient(bench, [0]);
  const vectors = await glove();
  const [logistic, bigru] = ['logistic', 'bigru'].map((use) => ({ use, vectors }));
  await scoreModels(bench, 'Models over GloVe', askAPatient(bench), {
    logistic,
    bigru,
    ensemble: { use: 'ensemble', members: [logistic, bigru] },
  });
  await scoreModels(bench, 'Lexical normalisation before logistic', set, {
    none: { ...logistic, lexical: { abbreviations: false, spelling: false, stem: false } },
    abbreviations: { ...logistic, lexical: { spelling: false, stem: false } },
    'abbreviations and spelling': { ...logistic, lexical: { stem: false } },
    'the default and stop words': { ...logistic, lexical: { stopWords: true } },
  });
}
