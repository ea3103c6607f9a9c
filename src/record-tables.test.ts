import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import {
  claimsSource,
  contentsOf,
  plantedClaims,
  plantedExperiment,
  project,
} from './experiments.fixtures.js';

// All the records here are simulated.

const marker = 'Quennellby';
const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');

/** One patient's wording on 12 rows, under three spellings of the id; a wording that 11 have; and one that 10 have. */
const problems = (column) =>
  `${column},code,text\n` +
  lines(12, (row) => `${['7', '7.0', '007'][row % 3]},c00,${marker} fell`) +
  lines(12, () => `7,${marker},${marker} again`) +
  lines(11, (patient) => `${patient},c01,Common wording`) +
  lines(10, (patient) => `${patient},c02,${marker} and nine others`);

const labels = [{ path: 'problems.csv', code: 'code', label: 'text', system: 'Test' }];
const informed = { source: 'visits', trainer: { use: 'informed', cover: 'labels', dimensions: 8 } };
const configs = {
  experiment: { labels, sources: { visits: claimsSource }, embeddings: { informed } },
  source: { sources: { visits: { ...claimsSource, labels } }, embeddings: { informed } },
};

async function passedOn(files, config) {
  const { at } = project({ ...plantedClaims(), ...files, 'experiment.yaml': config });
  await runExperiment(at('experiment.yaml'), { out: at('out/run'), threads: 1 });
  await shareCounts(at('experiment.yaml'), { source: 'visits', out: at('out/counts'), minPatients: 2 });
  const stored = contentsOf(at('out'));
  // A saved normaliser holds its phrases, and says so. It is patient data, and is not passed on.
  return Object.entries(stored).filter(([name]) => !/^run.normalisers.\w+[/\\]/.test(name));
}

const holding = (files, text) =>
  files.filter(([, all]) => new RegExp(text, 'i').test(all)).map(([name]) => name);

test.each([
  ['experiment', 'patient'],
  ['experiment', 'Member ID'],
  ['source', 'patient'],
  ['source', 'MRN'],
])("the %s's labels from a problem list with the column %s pass the gate", async (owner, column) => {
  const files = await passedOn({ 'problems.csv': problems(column) }, configs[owner]);
  expect(holding(files, `${marker} fell|${marker} again|:${marker}`)).toEqual([]);
  expect(
    holding(
      files.filter(([name]) => name.startsWith('run')),
      marker,
    ),
  ).toEqual([]);
  expect(holding(files, 'Common wording')).toContain('run/report.html');
});

test.each(['experiment', 'source'])(
  "the %s's labels know the patients' column by the source's name for it",
  async (owner) => {
    const config = structuredClone(configs[owner]);
    config.sources.visits.tables[0].patient = 'LopNr';
    const claims = plantedClaims()['claims.csv'].replace('patient', 'LopNr');
    const files = await passedOn({ 'claims.csv': claims, 'problems.csv': problems('lopnr') }, config);
    expect(holding(files, `${marker} fell`)).toEqual([]);
    expect(holding(files, 'Common wording')).toContain('run/report.html');
  },
);

test.each([
  ['experiment', 'hadm_id'],
  ['source', 'Encounter ID'],
  ['source', 'patient_name'],
])(
  "the %s's labels are refused where %s shows records whose patients cannot be counted",
  async (owner, column) => {
    await expect(passedOn({ 'problems.csv': problems(column) }, configs[owner])).rejects.toThrow(
      `has the column "${column}"`,
    );
  },
);

test("a query cannot hide that a source's labels are records", async () => {
  const config = structuredClone(configs.source);
  config.sources.visits.labels[0].sql = 'SELECT code, text FROM data';
  await expect(passedOn({ 'problems.csv': problems('person_id') }, config)).rejects.toThrow('"person_id"');
});

test('groups cannot be taken from records', async () => {
  const groups = `concept,group,patient_id\n${lines(30, (code) => `Test:c${10 + code},${marker},7`)}`;
  await expect(passedOn({ 'groups.csv': groups }, plantedExperiment)).rejects.toThrow('"patient_id"');
});

const notes = (column) =>
  `${column},note\n` +
  lines(20, (row) => `${row % 2 ? '7' : '7.0'},Mrs ${marker} has a cough`) +
  lines(9, (patient) => `${100 + patient},seen with ${marker}`) +
  lines(30, (patient) => `${200 + patient},${patient % 2 ? 'cough and fever' : 'rash and itch'}`);
const fromNotes = (options) => ({
  sources: { visits: claimsSource, notes: { use: 'text', path: 'notes.csv', ...options } },
  embeddings: { words: { source: 'notes', trainer: { use: 'affinity', dimensions: 2 } } },
});

test.each([{ text: 'note' }, {}])(
  'notes whose column of patients is not named are refused: %j',
  async (options) => {
    await expect(passedOn({ 'notes.csv': notes('patient_id') }, fromNotes(options))).rejects.toThrow(
      'has the column "patient_id"',
    );
  },
);

test('patients 7 and 7.0 in the notes are one, so that a word of ten patients gets no vector', async () => {
  const files = await passedOn({ 'notes.csv': notes('id') }, fromNotes({ text: 'note', patient: 'id' }));
  expect(holding(files, marker)).toEqual([]);
  expect(holding(files, 'fever')).toContain('run/report.html');
});

test('ids that a spreadsheet has rounded are refused in notes, as in claims', async () => {
  const files = { 'notes.csv': `${notes('id')}1.23457E+15,cough\n` };
  await expect(passedOn(files, fromNotes({ text: 'note', patient: 'id' }))).rejects.toThrow(
    /notes.csv has ids such as 1.23457E\+15/,
  );
});

test("one patient's text, in every table that an experiment can name, is in nothing that is passed on", async () => {
  const people = (line) => lines(600, (patient) => line(`person-${patient}`, patient));
  // The marked patient's id is the marker too. Other rows have it in each cell that can hold free text.
  const own = (cells) => lines(12, () => `${marker},${cells}`);
  const phrases = (count) =>
    'phrase,concept,name\n' +
    lines(count, (row) => (row % 2 ? 'sore head,Test:c01,Headache' : 'feel sick,Test:c02,Nausea')) +
    `${marker} felt sick,Test:c03,${marker}\nsore head today,${marker},${marker}\n`;
  const files = {
    'claims.csv': `${plantedClaims()['claims.csv']}${own('2011-03-17,c01')}`,
    'problems.csv': problems('patient').replace(/^.*nine others\n/gm, ''),
    'held.csv': `patient,remark\n${lines(200, (patient) => `person-${patient},none`)}${own(marker)}${marker}2,x\n`,
    'outcomes.csv': `patient,outcome,date,remark\n${people((id, n) => `${id},${Number(n % 10 < 4)},2012-01-01,none`)}${marker},1,2012-01-01,${marker}\n${marker}2,,2012-01-01,${marker}\n`,
    'index.csv': `patient,date,remark\n${people((id) => `${id},2011-03-01,none`)}${marker},2011-03-01,${marker}\n${marker}2,2011-03-01,x\n`,
    'notes.csv': notes('patient'),
    'train.csv': phrases(40),
    'test.csv': phrases(30).replaceAll('sore head,', 'my head is sore,'),
  };
  const predicting = (outcomes) => ({
    use: 'prediction',
    source: 'visits',
    embeddings: ['informed'],
    outcomes,
  });
  const later = people((id, n) => `${id},2011-01-05,c${n % 10}0\n${id},2011-09-01,c${n % 3 ? 99 : 98}`);
  const stored = await passedOn(
    { ...files, 'claims.csv': files['claims.csv'] + later },
    {
      labels,
      sources: {
        visits: { ...claimsSource, labels, holdOut: { path: 'held.csv' } },
        notes: { use: 'text', path: 'notes.csv', text: 'note', patient: 'patient' },
      },
      embeddings: { informed, words: fromNotes().embeddings.words },
      normalisers: { phrases: { train: { path: 'train.csv' }, test: { path: 'test.csv' } } },
      evaluators: {
        listed: predicting({ path: 'outcomes.csv' }),
        coded: predicting({ path: 'index.csv', codes: 'Test:c98', within: '300 days' }),
      },
    },
  );
  expect(holding(stored, marker)).toEqual([]);
  const { scores } = JSON.parse(new Map(stored).get('run/results.json'));
  expect(new Set(scores.map(({ evaluator }) => evaluator))).toEqual(new Set(['accuracy', 'listed', 'coded']));
});
