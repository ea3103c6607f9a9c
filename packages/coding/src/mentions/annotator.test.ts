import { Random } from '@medvec/core';
import { wordingsOf } from '@medvec/sdk/text';
import { englishReader } from '@medvec/reader-english';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Annotator } from './annotator.js';
import { Tagger } from './tagger.js';

const names = [
  'Fever; Cough; Rash; Vomiting; Chest pain; Pain, Chest; Back pain; Asthma; Diabetes type 2; Hypertension; Diarrhoea',
  'Breast cancer; Ovarian cancer; Lung cancer; Hepatitis B; Hepatitis C; Wilson disease; Disease; ALL; COPD; HIV',
  'Migraine without aura; Left to right shunt; Sjögren syndrome; Gamma heavy chain disease; ER positive; Allergy',
  '糖尿病; Лихорадка; Dizziness (finding)',
].flatMap((row) => row.split('; '));
const wordings = wordingsOf({ terminology: names.map((name) => ({ concept: name, name })), examples: [] });
const english = englishReader();
const annotator = new Annotator({ rank: () => Promise.resolve([]) }, english, wordings);

async function expectFound(expected, describe) {
  const texts = Object.keys(expected);
  const found = (await annotator.annotate(texts)).map((mentions) => mentions.map(describe).join('; '));
  expect(Object.fromEntries(texts.map((text, index) => [text, found[index]]))).toEqual(expected);
}

test('finds a name however it is inflected, ordered or spelt', () =>
  expectFound(
    {
      'Fevers, coughing and rashes; vomited twice.': 'Fever; Cough; Rash; Vomiting',
      'cancer of the ovary; pain in his back': 'Ovarian cancer; Back pain',
      'type II diabetes, diarrhea, HTN, dizziness':
        'Diabetes type 2; Diarrhoea; Hypertension; Dizziness (finding)',
      "SJOGREN'S SYNDROME and γ heavy-chain disease": 'Sjögren syndrome; Gamma heavy chain disease',
      'an ER+ tumour, and an ER- one': 'ER positive',
      '患者有糖尿病史。 Лихорадка.': '糖尿病; Лихорадка',
      'back pain, chest clear': 'Back pain',
      'right to left shunt; a rare disease; non-HIV': '',
    },
    ({ concept }) => concept,
  ));

test('tells an acronym from a word', () =>
  expectFound(
    { 'All of them, all day.': '', 'Treated for ALL, and copd.': 'ALL; copd', 'TAKES ALL HIS PILLS': '' },
    ({ text }) => text,
  ));

test('follows the abbreviations that a document defines', () =>
  expectFound(
    {
      'WD in twins. Wilson disease (WD) is rare.':
        'WD=Wilson disease; Wilson disease=Wilson disease; WD=Wilson disease',
      'WD is rare.': '',
      'The anterior longitudinal ligament (ALL) is torn. The ALL will heal.': '',
      'A breast cancer gene (BCG). BCG is long.': 'breast cancer=Breast cancer',
    },
    ({ text, concept }) => `${text}=${concept}`,
  ));

test('gives each name of a coordination', () =>
  expectFound(
    {
      'lung, breast and ovarian cancer': 'Lung cancer; Breast cancer; Ovarian cancer',
      'hepatitis B or C': 'Hepatitis B; Hepatitis C',
      'cancer of the breast and lung': 'Breast cancer; Lung cancer',
      'breast cancer and lung function': 'Breast cancer',
    },
    ({ concept }) => concept,
  ));

test('tells what is negated, past, hypothetical or about someone else', () =>
  expectFound(
    {
      'Denies fever, cough or rash, but has asthma.': 'negated; negated; negated; ',
      'No fever. Cough.': 'negated; ',
      'No fever, mild cough': 'negated; ',
      'No fever and she has a rash': 'negated; ',
      'Fever: none, cough: yes, HIV negative': 'negated; ; negated',
      'Fever: no\nCough: yes': 'negated; ',
      'Asthma was ruled out.': 'negated',
      'Asthma cannot be ruled out.': '',
      'No change in the rash.': '',
      'Migraine without aura and vomiting.': '; ',
      'Allergies: no known allergies.': 'negated; negated',
      'A film (not seen here) shows lung cancer.': '',
      'History of asthma, now presents with a 2 day history of fever.': 'past; ',
      'Return if there is no cough or any fever.': 'negated hypothetical; negated hypothetical',
      'Her mother had breast cancer.': 'someoneElse',
      'Her brother has asthma and she has a rash.': 'someoneElse; ',
      'Not on inhalers for asthma. No evidence for lung cancer.': '; negated',
      'No fever, the rash is better': 'negated; ',
      'No fever, rash was seen': 'negated; negated',
      'no chest\npain\ncough': 'negated; ',
      'fever (-), cough (+)': 'negated; ',
      'His wife reports fever.': '',
      'Family history:\n- asthma\n- COPD\n\nCough': 'someoneElse; someoneElse; ',
    },
    (mention) => ['negated', 'past', 'hypothetical', 'someoneElse'].filter((flag) => mention[flag]).join(' '),
  ));

test('any answer that denies on a form denies in brackets too', () =>
  expectFound({ 'Fever (nil), cough ( - ), rash (mild)': 'true; true; false' }, ({ negated }) => negated));

test('a name of two concepts goes to the one that the examples give it', async () => {
  const terminology = ['1', '2'].map((concept) => ({ concept, name: 'Cold' }));
  const own = wordingsOf({ terminology, examples: [{ concept: '2', phrase: 'cold' }] });
  const [[mention]] = await new Annotator({}, english, own).annotate(['a cold']);
  // A name weighs 2 for each, and the example 4.
  expect(mention).toMatchObject({ concept: '2', probability: 6 / 8 });
});

const labelled = ['fever', 'asthma', 'cough', 'gout', 'mumps', 'acne'].flatMap((name) => [
  {
    text: `He was treated for ${name} today.`,
    mentions: [{ start: 19, end: 19 + name.length, concept: name }],
  },
  { text: 'The rash gene was cloned today.', mentions: [] },
]);
const guess = { rank: async (phrases) => phrases.map((name) => [{ concept: name, name, probability: 0.5 }]) };
const train = () => new Tagger(wordings, english.language).train(labelled, new Random(1), async () => {});

test('a tagger learns where mentions lie from the words around them', async () => {
  const found = await new Annotator(guess, english, wordings, await train()).annotate([
    'He was treated for scurvy today.',
    'The rash gene was cloned.',
  ]);
  expect(found).toMatchObject([[{ start: 19, end: 25, concept: 'scurvy' }], []]);
});

test('offsets cut out the mention, in any text', async () => {
  const annotators = [annotator, new Annotator(guess, english, wordings, await train())];
  const pieces = [
    ...names,
    'Wilson disease (WD)',
    'WD',
    'treated for',
    'no',
    'İ',
    'ﬁ',
    '🤢',
    'e\u0301',
    '\ud83e',
    '\r\n',
  ];
  const piece = fc.oneof(
    fc.constantFrom(...pieces, ...' ,.:()-+/'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  let mentions = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { size: 'medium' }), fc.constantFrom('', ' '), async (parts, gap) => {
      const text = parts.join(gap);
      for (const own of annotators) {
        const [found] = await own.annotate([text]);
        found.forEach(({ start, end, text: cut, probability }, index) => {
          expect([text.slice(start, end), cut.trim()]).toEqual([cut, cut]);
          expect(end > start && start >= (found[index - 1]?.start ?? 0)).toBe(true);
          expect(probability > 0 && probability <= 1).toBe(true);
        });
        mentions += found.length;
      }
    }),
    { seed: 16, numRuns: 200 },
  );
  expect(mentions).toBeGreaterThan(500);
});

test('an empty text has no mention, and one with no full stop loses none', async () => {
  const [empty, long] = await annotator.annotate(['', 'then chest pain again, '.repeat(2000)]);
  expect(empty).toEqual([]);
  expect(long.filter(({ text }) => text === 'chest pain')).toHaveLength(2000);
});
