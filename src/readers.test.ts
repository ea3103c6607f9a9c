import { annotate, loadNormaliser, normalise, runExperiment } from 'medvec';
import { checkPlugin } from 'medvec/testing';
import { describe, expect, test } from 'vitest';
import { medvec, project } from './experiments.fixtures.js';

const terms = (...names) => `concept,name\n${names.map((name) => `${name},${name}\n`).join('')}`;
const concepts = (candidates) => candidates.map(({ concept }) => concept);
const flagged = (mentions, flag = 'negated') =>
  mentions.map((mention) => (mention[flag] ? `-${mention.text}` : mention.text));

async function fitted(names, entry, plugins) {
  const { at } = project({ 'terms.csv': terms(...names) });
  const normalisers = { own: { terminology: { path: at('terms.csv') }, ...entry } };
  await runExperiment({ normalisers }, { out: at('run'), plugins });
  return loadNormaliser(at('run/normalisers/own'), { plugins });
}

describe('the reader `none`', () => {
  const fever = { concept: 'Fever', name: 'Fever', probability: 0.9 };
  const model = {
    calibrated: true,
    holdsPhrases: false,
    rank: async (phrases) => phrases.map(() => [fever]),
    save: async () => {},
  };
  const create = () => ({ fit: async () => model, load: async () => model });
  const plugins = [{ kind: 'normaliser', name: 'constant', create }];

  test("lets a plugin model's answer stand, which `english` takes for a denial", async () => {
    const answerBy = async (use) =>
      normalise(await fitted(['Fever'], { model: { use: 'constant' }, reader: { use } }, plugins), [
        'no fever',
      ]);
    expect(await answerBy('none')).toMatchObject([{ phrase: 'no fever', candidates: [fever], negated: [] }]);
    expect(await answerBy('english')).toMatchObject([
      { phrase: 'no fever', candidates: [], negated: [fever] },
    ]);
  });

  test('denies nothing in Portuguese, and still finds names', async () => {
    const text = 'Dor no ombro e febre';
    const [none, english] = [
      await fitted(['Dor', 'Febre'], { reader: { use: 'none' } }),
      await fitted(['Dor', 'Febre'], {}),
    ];
    const [answer] = await normalise(none, [text]);
    expect([concepts(answer.candidates).sort(), answer.negated]).toEqual([['Dor', 'Febre'], []]);
    expect(flagged((await annotate(none, [text]))[0].mentions)).toEqual(['Dor', 'febre']);
    expect(flagged((await annotate(english, [text]))[0].mentions)).toEqual(['Dor', '-febre']);
  });
});

test("a user's rows join the English tables, for phrases and notes alike, and are saved with the model", async () => {
  const reader = {
    use: 'english',
    triggers: { negated: ['Sans'], notNegated: ['zero'], someoneElse: ["donor's"] },
    abbreviations: { SOB: 'shortness of breath' },
    synonyms: [['vomit', 'chunder']],
    words: { grades: ['stubborn'] },
  };
  const model = await fitted(['Fever', 'Cough', 'Vomiting', 'Shortness of breath'], { reader });
  const answers = await normalise(model, ['sans fever', 'sob', 'chundering'], { k: 1 });
  expect(answers.map(({ candidates, negated }) => [concepts(candidates), concepts(negated)])).toEqual([
    [[], ['Fever']],
    [['Shortness of breath'], []],
    [['Vomiting'], []],
  ]);
  const notes = await annotate(model, ['Sans fever, stubborn cough. Day zero SOB.', "The donor's fever"]);
  expect(flagged(notes[0].mentions)).toEqual(['-fever', 'cough', 'SOB']);
  expect(flagged(notes[1].mentions, 'someoneElse')).toEqual(['-fever']);
});

const portuguese = String.raw`export default {
  kind: 'reader',
  name: 'portuguese',
  create: () => ({
    read: (text) =>
      [...text.matchAll(/(?<denial>\b(?:sem|nega) )?(?<words>\p{L}.*?)(?:\s+(?:e|mas)\s|\s*[,;.\n]|$)/dgiu)].map((match) => {
        const [start, end] = match.indices.groups.words;
        return { start, end, negated: match.groups.denial !== undefined };
      }),
  }),
};`;

test('a reader for another language, in a file of its own, passes the kit and serves both commands', async () => {
  const { folder: cwd, at } = project({
    'portuguese.mjs': portuguese,
    'terms.csv': terms('Dor no ombro', 'Febre', 'Tosse'),
    'experiment.yaml': {
      plugins: ['./portuguese.mjs'],
      normalisers: { queixas: { terminology: { path: 'terms.csv' }, reader: { use: 'portuguese' } } },
    },
  });
  await checkPlugin((await import(at('portuguese.mjs'))).default);
  expect(await medvec(['run', 'experiment.yaml', '--out', 'run'], { cwd })).toMatchObject({ status: 0 });

  const words = ['run/normalisers/queixas', 'Dor no ombro e febre, sem tosse', '--json'];
  const output = async (command) =>
    JSON.parse((await medvec([command, ...words, '--plugin', './portuguese.mjs'], { cwd })).stdout);
  const { findings, negated } = await output('normalise');
  expect([concepts(findings), concepts(negated)]).toEqual([['Dor no ombro', 'Febre'], ['Tosse']]);
  expect(flagged((await output('annotate')).mentions)).toEqual(['Dor no ombro', 'febre', '-tosse']);
  await expect(loadNormaliser(at(words[0]))).rejects.toThrow('no reader named "portuguese"');
});

let calls = 0;
test.each([
  ['does not lie within the text', (text) => [{ start: 0, end: text.toLowerCase().length }]],
  ['out of order', (text) => [text.length, 0].map((start) => ({ start, end: text.length }))],
  ['neither true nor false', () => [{ start: 0, end: 0, negated: 1 }]],
  ['not a promise', async () => []],
  ['a second time', () => [{ start: 0, end: 0, past: calls++ < 3 }]],
  ['changed its inputs', (_, note) => (note?.[0]?.names.pop(), [])],
])('the kit refuses a reader: %s', async (fault, read) => {
  await expect(checkPlugin({ kind: 'reader', name: 'faulty', create: () => ({ read }) })).rejects.toThrow(
    fault,
  );
});
