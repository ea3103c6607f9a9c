import { Random } from '@medvec/core';
import { wordingsOf } from '@medvec/sdk/unstable';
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

const flagsOf = (mention) =>
  ['negated', 'past', 'hypothetical', 'someoneElse', 'uncertain'].filter((flag) => mention[flag]).join(' ');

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
      'Asthma cannot be ruled out.': 'uncertain',
      'No change in the rash.': '',
      'Migraine without aura and vomiting.': '; ',
      'Allergies: no known allergies.': 'negated',
      'Fever: no fever today.': 'negated; negated',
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
    flagsOf,
  ));

test.each(
  Object.entries({
    'a denial may follow its finding, or be of something else': {
      'Her test is negative for HIV.': 'negated',
      'The test for HIV came back negative. Fever is also absent.': 'negated; negated',
      'She was not found to have asthma.': 'negated',
      'Without treatment his asthma got worse.': '',
      'He never had the rash.': 'negated',
      'He does not walk, vomiting daily.': '',
      'No fever, the rash has resolved.': 'negated; ',
    },
    'a heading holds over sentences and lines, with or without its colon': {
      'PMH: Asthma; COPD. Hypertension. EXAM: fever': 'past; past; past; ',
      'Family history\n\nasthma\nCOPD\nPlan\ncough': 'someoneElse; someoneElse; ',
      'PAST HISTORY:\nLungs: asthma\nSKIN: rash': 'past; ',
      'FH: Mother: asthma. The patient has a cough. Fever too.': 'someoneElse; ; ',
      'Denies:\nfever\nrash\nReports:\ncough': 'negated; negated; ',
    },
    'boxes and signs stand before their items or after them': {
      '[ ] Fever [x] Cough': 'negated; ',
      'Fever ☑ Cough ☐': '; negated',
      '(+) fever (-) cough': '; negated',
      'Fever [ ] yes [x] no  Cough [x] yes [ ] no': 'negated; ',
      'ROS: -fever, +cough': 'negated; ',
      'Cough +, fever -': '; negated',
      '-fever\n-cough': '; ',
    },
    'doubt reaches only as far as its phrase': {
      'Possible asthma with fever, hypertension.': 'uncertain; ; ',
      'Asthma is suspected. ?COPD': 'uncertain; uncertain',
      'Chest pain is likely muscular. Cough likely due to asthma.': '; ; uncertain',
      'No concern for asthma.': 'negated',
    },
    'advice, prevention and dates': {
      'Call the clinic for fever. Aspirin prn for back pain.': 'hypothetical; hypothetical',
      'Cough, so HIV screening.': '; hypothetical',
      'Asthma in 2009. Cough since 2009. Fever on 3/4/2019.': 'past; ; ',
      'Status post repair with back pain.': '',
    },
    'a relative may be who speaks or who has it': {
      'Dad witnessed vomiting. His wife told us of a fever.': '; ',
      "Came with her mother, who has asthma. Her son's rash.": 'someoneElse; someoneElse',
    },
  }),
)('%s', (_, expected) => expectFound(expected, flagsOf));

test('a mention has the heading that it stands under', () =>
  expectFound(
    { 'Fever.\n## Past history\nAsthma: mild\n\nCough. SKIN: rash': 'null; Past history; null; SKIN' },
    ({ section }) => String(section),
  ));

async function conceptsIn(text, terms, rank = async () => [], threshold = 0) {
  const terminology = terms.flatMap((names) => names.map((name) => ({ concept: names[0], name })));
  const own = new Annotator({ rank }, english, wordingsOf({ terminology, examples: [] }));
  return (await own.annotate([text], threshold))[0];
}

test.each([
  ['MS (mass spectrometry) was used. MS is quick.', []],
  ['MS (stable since her last visit).', ['Multiple sclerosis']],
  [
    'Anaemia, haemolytic. Parkinson`s disease, Parkinson´s disease',
    ['Anemia, Hemolytic', "Parkinson's disease", "Parkinson's disease"],
  ],
  ['PLAN: recheck MS. WE PLAN TO WAIT. Seen in the MS clinic.', []],
  ['Her mouth is dry. She fainted.', ['Syncope']],
])('"%s" names only what it means', async (text, expected) => {
  const terms = [
    ['Multiple sclerosis', 'MS'],
    ['Anemia, Hemolytic'],
    ["Parkinson's disease"],
    ['Neuroaxonal dystrophy', 'PLAN'],
    ['Hyperorality', 'Mouthing'],
    ['Syncope', 'Fainting'],
  ];
  expect((await conceptsIn(text, terms)).map(({ concept }) => concept)).toEqual(expected);
});

test('a short form of two concepts means the one that the note spells out, or else shows its doubt', async () => {
  const terms = [
    ['Myocardial infarction', 'MI'],
    ['Mitral insufficiency', 'MI'],
  ];
  expect(await conceptsIn('An MI.', terms)).toMatchObject([{ probability: 0.5 }]);
  for (const [name] of terms) {
    const [, short] = await conceptsIn(`${name} was found. The MI is mild.`, terms);
    expect(short).toMatchObject({ concept: name, probability: 1 });
  }
});

test("a clause is ranked with its section's organ, and believed only if it has the words of a name", async () => {
  const terms = [['Low-set ears'], ['Swollen ankles'], ['Syndactyly'], ['Toe syndactyly']];
  // This model is sure of everything.
  const rank = async (phrases) =>
    phrases.map(() => terms.map(([concept]) => ({ concept, probability: 0.9 })));
  const read = async (text) =>
    (await conceptsIn(text, terms, rank)).map((one) => `${one.text}=${one.concept} ${flagsOf(one)}`.trim());
  expect(await read('EARS: slightly lowset')).toEqual(['lowset=Low-set ears']);
  expect(await read('Her ankles are not swollen.')).not.toContainEqual(expect.stringMatching(/ankles$/));
  expect(await read('FH: ankles very swollen')).toEqual(['ankles very swollen=Swollen ankles someoneElse']);
  expect(await read('Syndactyly of the left toes')).toEqual(['Syndactyly of the left toes=Toe syndactyly']);
  // The name stays where what would replace it is cut.
  for (const threshold of [0.84, 0.9])
    expect(await conceptsIn('Syndactyly of the left toes', terms, rank, threshold)).toMatchObject([
      { concept: 'Syndactyly' },
    ]);
  expect(await read('She lives alone. PLAN: low set')).toEqual([]);
});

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
