import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { annotate, annotateFile, loadNormaliser, normalise, normaliseFile, runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { medvec, project } from './experiments.fixtures.js';

const obo = `format-version: 1.2
[Term]
id: HP:0001945
name: Fever
synonym: "Pyrexia" EXACT []
alt_id: HP:0004903
[Term]
id: HP:0012735
name: Cough
[Term]
id: HP:0002315
name: Headache
`;

async function fitted(files = {}, entry = () => ({}), rest = () => ({})) {
  const made = project({ 'hp.obo': obo, ...files });
  const normalisers = { findings: { terminology: { path: made.at('hp.obo') }, ...entry(made.at) } };
  const run = await runExperiment({ normalisers, ...rest(made.at) }, { out: made.at('run'), threads: 1 });
  return { ...made, run, folder: made.at('run/normalisers/findings') };
}

test('the command gives a JSON line for each line, blank ones too', async () => {
  const { at, folder } = await fitted({ 'notes.txt': 'No pyrexia.\r\n\r\n🤢 cough\r\n' });
  const { stdout } = await medvec(['annotate', folder, '--input', at('notes.txt'), '--json']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      mentions: [{ start: 3, end: 10, text: 'pyrexia', concept: 'HP:0001945', name: 'Fever', negated: true }],
    },
    { mentions: [] },
    { mentions: [{ start: 3, end: 8, text: 'cough', probability: 1, negated: false }] },
  ]);
});

test("offsets count a cell's own spaces and line ends, and only the owner can read them", async () => {
  const note = '  Seen today.\r\nNo fever.\r\n';
  const { at, read, run } = await fitted({
    'notes.csv': `id,name,note\r\n007,=Bo,"${note}"\r\n8,Al, cough\r\n`,
  });
  await annotateFile(run.normalisers.findings, at('notes.csv'), at('found.csv'), { column: 'note' });
  expect(read('found.csv').split('\n').slice(1)).toEqual([
    `007,'=Bo,1,${note.indexOf('fever')},23,fever,HP:0001945,Fever,1.0000,true,false,false,false,false,`,
    '8,Al,2,1,6,cough,HP:0012735,Cough,1.0000,false,false,false,false,false,',
    '',
  ]);
  expect(read('found.csv')).toMatch(/^id,name,mention_document,mention_start,/);
  expect(statSync(at('found.csv')).mode & 0o777).toBe(0o600);
  await expect(annotateFile(run.normalisers.findings, at('notes.csv'), at('notes.csv'))).rejects.toThrow(
    'one of the inputs',
  );
});

test('a model that 0.1.0 saved finds its names, and reads a denial', async () => {
  const model = await loadNormaliser(join(import.meta.dirname, '../fixtures/0.1.0/run/normalisers/ngrams'));
  expect(await annotate(model, ['Has diabetes type II.'])).toMatchObject([
    { mentions: [{ concept: 'ICD9CM:250.00' }] },
  ]);
  expect(await normalise(model, ['no high blood pressure'])).toMatchObject([
    { candidates: [], negated: [{ concept: 'ICD9CM:401.9' }] },
  ]);
});

const article = (id, title, abstract, ...mentions) => {
  const text = `${title} ${abstract}`;
  const rows = mentions.map(([words, concept]) =>
    [id, text.indexOf(words), text.indexOf(words) + words.length, words, 'Disease', concept].join('\t'),
  );
  return [`${id}|t|${title}`, `${id}|a|${abstract}`, ...rows, '', ''].join('\n');
};

test('PubTator documents are scored by concept and by span, under any of their ids', async () => {
  const test =
    article(1, 'Fever.', 'Fever and cough.', ['Fever', 'HP:0004903']) +
    article(2, 'A sore head.', 'With cough.', ['sore head', 'HP:0002315'], ['cough', 'HP:0012735']);
  const { run } = await fitted(
    { 'test.txt': test },
    (at) => ({ test: { path: at('test.txt') } }),
    () => ({ evaluators: { mentions: { use: 'mentions' } } }),
  );
  const scores = run.scores.filter(({ evaluator }) => evaluator === 'mentions');
  // Two of three pairs given are right, of three wanted. Two of four spans given are right, of three wanted.
  expect(Object.fromEntries(scores.map(({ metric, value }) => [metric, value]))).toEqual({
    f1: 2 / 3,
    precision: 2 / 3,
    recall: 2 / 3,
    'span-f1': 4 / 7,
  });
  await expect(
    fitted({ 'test.txt': test.replace('A sore', 'Sore') }, (at) => ({ test: { path: at('test.txt') } })),
  ).rejects.toThrow(/test\.txt:7: This mention's offsets/);
});

test('a MeSH id is the same with its prefix or without', async () => {
  const { run } = await fitted(
    {
      'mesh.csv': 'concept,name\nD005334,Fever\n',
      'test.txt': article(1, 'Fever.', '', ['Fever', 'MESH:D005334']),
    },
    (at) => ({ terminology: { path: at('mesh.csv') }, test: { path: at('test.txt') } }),
  );
  expect(run.scores.find(({ metric }) => metric === 'all').value).toBe(1);
});

test('notes become concept vectors, without what is negated or what too few patients have', async () => {
  const notes = ['a', 'b', 'c', 'a', 'a', ''].map(
    (patient) => `${patient},Pyrexia and cough. ${patient === 'a' ? 'Headache.' : 'No headache.'}`,
  );
  const { run } = await fitted({ 'notes.csv': `member,note\n${notes.join('\n')}\n` }, undefined, (at) => ({
    sources: {
      notes: {
        use: 'text',
        path: at('notes.csv'),
        text: 'note',
        patient: 'member',
        annotate: 'findings',
        minPatients: 2,
      },
    },
    embeddings: { notes: { source: 'notes', trainer: { use: 'skipgram', dimensions: 2, subsample: 0 } } },
  }));
  expect(run.sources.notes).toMatchObject({ patients: 3, bags: 5, concepts: 2, mentions: 10 });
  expect([...run.embeddings.notes.labels].sort()).toEqual([
    ['HP:0001945', 'Fever'],
    ['HP:0012735', 'Cough'],
  ]);
});

test('the CSV shows a denial and a second complaint', async () => {
  const { at, read, run } = await fitted();
  await normaliseFile(run.normalisers.findings, ['no cough', 'fever and cough'], at('coded.csv'));
  expect(read('coded.csv').split('\n')).toEqual([
    expect.stringMatching(/^phrase,concept,name,uncalibrated_probability,also,negated,status,/),
    expect.stringMatching(/^no cough,,,,,HP:0012735 \(Cough\) [\d.]+,none,/),
    expect.stringMatching(/^fever and cough,.*HP:\d+,(Fever.*\(Cough|Cough.*\(Fever)\) [\d.]+/),
    '',
  ]);
});

test('merged and sorted by doubt, then corrected, the CSV goes into training', async () => {
  const { at, run } = await fitted();
  const phrases = ['cough', '- feverish head', 'Cough ', '', 'cough'];
  await normaliseFile(run.normalisers.findings, phrases, at('coded.csv'), { merge: true, sort: 'doubt' });
  const coded = readFileSync(at('coded.csv'), 'utf8');
  expect(coded).toMatch(
    /^phrase,count,concept,.*\n'- feverish head,1,,.*review,,HP:0001945,Fever,.*\ncough,3,HP:0012735,.*\n$/,
  );

  // The wrong suggestion stays beside the right concept.
  const again = await fitted({ 'coded.csv': coded.replace('head,1,,', 'head,1,HP:0002315,') }, (at) => ({
    train: { path: at('coded.csv') },
  }));
  const model = await loadNormaliser(again.folder);
  expect((await model.rank(['feverish head'], 1))[0][0].name).toBe('Headache');
  expect(await annotate(model, ['fever'])).toMatchObject([{ mentions: [{ name: 'Fever', probability: 1 }] }]);
});
