import { withReader } from '@medvec/coding';
import { wordingsOf } from '@medvec/sdk/unstable';
import { describe, expect, test } from 'vitest';
import { examplesOf, fit, termsOf } from '../../normaliser/src/normaliser.fixtures.js';
import { englishReader } from './index.js';

const names = [
  'Headache, Nausea, Fever, Chills, Cough, Arthralgia, Back pain, Neck pain, Shoulder pain, Weight gain, Weight loss',
  'Loss of appetite, Increased appetite, Insomnia, Dyspnoea, Blood sugar raised, High blood pressure',
  'Low blood pressure, Pins and needles, Migraine without aura',
].flatMap((row) => row.split(', '));
const terminology = termsOf(Object.fromEntries(names.map((name) => [name, name])));
const examples = examplesOf({
  Arthralgia: ['joint pain', 'my joints hurt', 'aching joints'],
  Insomnia: ["can't sleep", 'trouble sleeping', 'awake all night'],
  Dyspnoea: ['shortness of breath', "can't breathe", 'trouble breathing'],
  'Weight gain': ['weight went up', 'put on weight'],
  'Blood sugar raised': ['blood sugar went up', 'high blood sugar'],
});

async function reader({ hasGazetteer = true, data = { terminology, examples }, threshold = 0 } = {}) {
  const model = await fit({ use: 'ngrams' }, data);
  return withReader(
    model,
    englishReader(),
    hasGazetteer ? { wordings: wordingsOf(data) } : undefined,
    threshold,
  );
}

/** The complaints, and after a minus sign what is denied. */
async function summarise(model, phrases) {
  const readings = await model.read(phrases, 5);
  for (const { candidates, negated } of readings) {
    expect(candidates.filter(({ concept }) => negated.some((other) => other.concept === concept))).toEqual(
      [],
    );
  }
  const summaries = readings.map(({ candidates, negated, findings }) =>
    [
      ...(findings ?? candidates.slice(0, 1)).map(({ name }) => name),
      ...negated.map(({ name }) => `-${name}`),
    ].join(', '),
  );
  return Object.fromEntries(phrases.map((phrase, index) => [phrase, summaries[index]]));
}

const kinds = {
  denial: {
    'no headache': '-Headache',
    'denies any joint pain': '-Arthralgia',
    "I don't have a cough": '-Cough',
    'weight did not go up': '-Weight gain',
    'fever: none': '-Fever',
    'Back pain: No': '-Back pain',
    'cough = false': '-Cough',
    '[ ] cough': '-Cough',
    'cough (-)': '-Cough',
    'headache (no)': '-Headache',
    'no h/o headache': '-Headache',
    'no increase in appetite': '-Increased appetite',
    'no problem with insomnia': '-Insomnia',
    'Nausea? No': '-Nausea',
    'nausea did not occur': '-Nausea',
    'no fever or chills': '-Fever, -Chills',
    'no loss of appetite': '-Loss of appetite',
    'no trouble sleeping': '-Insomnia',
    'no shortness of breath': '-Dyspnoea',
    'headache but no nausea': 'Headache, -Nausea',
    'fever: no, cough: yes': 'Cough, -Fever',
  },
  'the lack as the complaint': {
    'no appetite': 'Loss of appetite',
    'appetite: none': 'Loss of appetite',
    "can't sleep": 'Insomnia',
    'migraine without aura': 'Migraine without aura',
    'no appetite and no fever': 'Loss of appetite, -Fever',
  },
  'what only looks like a denial': {
    'the headache did not go away': 'Headache',
    'no change in headache': 'Headache',
    'the cough has not stopped': 'Cough',
    'nausea, subsided': 'Nausea',
    'headache for no reason': 'Headache',
    'the fever did not go down': 'Fever',
  },
  direction: {
    'blood sugar went down': '',
    'blood pressure dropped': 'Low blood pressure',
    'weight went down': 'Weight loss',
    'low back pain': 'Back pain',
  },
  'good news': {
    'sleeping well': '',
    'great appetite': '',
    'blood pressure normal': '',
    'relieved my back pain': '',
    'not sleeping well': 'Insomnia',
    'headache is better': 'Headache',
  },
  'numbers, and what has a plainer name': {
    'BP 84/50': 'Low blood pressure',
    'blood pressure was 170/100': 'High blood pressure',
    'BP 118/76': '',
    'temperature of 39.2 C': 'Fever',
    'back pain 8/10': 'Back pain',
    'back pain 0/10': '-Back pain',
    'never hungry': 'Loss of appetite',
  },
  'several complaints': {
    'cough followed by fever': 'Cough, Fever',
    'cough fever': 'Cough, Fever',
    'headache and nausea': 'Headache, Nausea',
    'cough as well as fever': 'Cough, Fever',
    'fever, chills, cough': 'Fever, Chills, Cough',
    'neck and shoulder pain': 'Neck pain, Shoulder pain',
    'pins and needles': 'Pins and needles',
  },
};

describe.each([true, false])('with a gazetteer: %s', (hasGazetteer) => {
  test.each(Object.entries(kinds))('reads %s', async (_, expected) => {
    expect(await summarise(await reader({ hasGazetteer }), Object.keys(expected))).toEqual(expected);
  });
});

test.each([
  ['headache and hiccups', ['hiccups']],
  ['headache with hiccups', ['hiccups']],
  ['fever, chills, hiccups', ['hiccups']],
  ['hiccups but no fever', ['hiccups']],
  ['cough, sleeping well', ['sleeping well']],
  ['cough, but I can cope', ['I can cope']],
  ['headache relief', ['relief']],
  ['headache, severe', []],
  ['pins and needles', []],
])('"%s" leaves %j uncoded', async (phrase, uncoded) => {
  expect(await (await reader()).read([phrase], 1)).toMatchObject([{ uncoded }]);
});

test('what caused a complaint is not taken for it', async () => {
  const data = { terminology: termsOf({ 1: 'Hydrochlorothiazide', 2: 'Gout' }), examples: [] };
  const model = await reader({ data });
  const phrases = ['gout from hydrochlorothiazide', 'hydrochlorothiazide gave me gout'];
  const answer = { candidates: [{ name: 'Gout' }], uncoded: ['hydrochlorothiazide'] };
  expect(await model.read(phrases, 1)).toMatchObject([answer, answer]);
});

test('the examples decide whether a lack is the complaint', async () => {
  const read = async (phrases) => {
    const data = {
      terminology: termsOf({ 1: 'Anhidrosis', 2: 'Rash' }),
      examples: examplesOf({ 1: phrases }),
    };
    return Object.values(await summarise(await reader({ data }), ['no sweat today']));
  };
  expect(await read(['unable to sweat', 'never sweat'])).toEqual(['Anhidrosis']);
  expect(await read(['sweat', 'sweat all day'])).toEqual(['-Anhidrosis']);
});

test('`rank` never gives what is denied, and each of several complaints keeps its own probability', async () => {
  const model = await reader();
  const [denied, both, ...alone] = await model.rank(
    ['no headache', 'headache and nausea', 'headache', 'nausea'],
    2,
  );
  expect(denied).toEqual([]);
  expect(both).toEqual(expect.arrayContaining(alone.map(([best]) => best)));
});

test('the threshold holds for what is denied too', async () => {
  expect(await (await reader({ threshold: 1 })).read(['no hedache'], 1)).toEqual([
    { status: 'none', candidates: [], negated: [], uncoded: ['no hedache'] },
  ]);
});
