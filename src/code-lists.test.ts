import { createTables } from '@medvec/tables';
import { expect, onTestFinished, test } from 'vitest';
import { project } from './experiments.fixtures.js';
import { expandQuery, loadEmbedding, runExperiment, saveExpansion, toSql } from './index.js';

const vectors = `6 3
ICD9CM:250.00 1 0 0
ICD9CM:250.10 9 1 0
ICD9CM:249.00 3 2 0
ICD9CM:253.5 3 0 1
ICD9CM:251.2 2 2 0
ICD9CM:276.0 3 0 2
`;

async function setUp(more = {}) {
  const files = project({ 'v.txt': vectors, ...more });
  const space = await loadEmbedding(files.at('v.txt'));
  const expand = (names, query = {}) =>
    expandQuery(space, { k: 0, seedFiles: names.map((name) => files.at(name)), ...query });
  const codes = async (...asked) => (await expand(...asked)).map(({ key }) => key.slice(7)).join(' ');
  return { ...files, expand, codes };
}

test('decisions steer the next round, also after a spreadsheet has saved them, and are never written over', async () => {
  const { at, read, write, expand, codes } = await setUp();
  const first = await expand([], { seeds: ['250*'], k: 2 });
  await saveExpansion(at('1.csv'), first);
  expect(await codes(['1.csv'], { k: 2 })).toBe('250.00 250.10 253.5 249.00');

  const marked = read('1.csv')
    .replace(/253\.5,.*/, '$&reject')
    .replace(/249\.00,.*/, '$& Accepted');
  const saved = marked
    .replace(',250.10,', ',250.1,')
    .replaceAll('true', 'WAHR')
    .replaceAll('false', 'FALSCH');
  write({
    '1.csv': marked,
    'saved.csv': `\uFEFF${saved.replaceAll(',', ';').replaceAll('\n', '\r\n')};;;;;;;;\r\n`,
  });
  for (const name of ['1.csv', 'saved.csv'])
    expect(await codes([name], { k: 1 })).toBe('249.00 250.00 250.10 251.2');
  await expect(saveExpansion(at('1.csv'), first)).rejects.toThrow('exists already');
  await expect(saveExpansion(at('1.csv'), await expand(['1.csv']), { force: true })).rejects.toThrow(
    'inputs',
  );
});

test('a rejection overrules a pattern and an unmarked seed, and a later decision an earlier one', async () => {
  const { codes } = await setUp({
    'a.csv': 'concept,decision\nICD9CM:250.10,no\nICD9CM:253.5,yes\nICD9CM:276.0,\n',
    'b.csv': 'concept\nICD9CM:250*\n',
    'c.csv': 'concept,decision\nICD9CM:253.5,no\n',
  });
  expect(await codes(['a.csv'], { seeds: ['250*'] })).toBe('250.00 253.5');
  expect(await codes(['a.csv', 'b.csv', 'c.csv'])).toBe('250.00');
});

test.each([
  ['Concept,note\nicd9cm:25010,x\nICD9CM:648.00,too rare\n', '250.10 648.00'],
  ['system,code\nICD9CM,250\n', '250.00 250.10'],
  ['25000\n253.5\n', '250.00 253.5'],
  ['concept\n249-250\n', '249.00 250.00 250.10'],
])('the seeds in %j are %s', async (text, expected) => {
  expect(await (await setUp({ 's.csv': text })).codes(['s.csv'])).toBe(expected);
});

test.each([
  ['concept,decision\nICD9CM:250.00,x\n', ':2: "x" is neither yes nor no'],
  ['concept,decision\nICD9CM:250.00,yes\n25000,no\n', ':3: ICD9CM:250.00 is both accepted and rejected'],
  ['concept\n250.00\n999.9\n', ':3: No concept fits "999.9"'],
  ['icd,name\n250.00,Diabetes\n', 'has no column "concept"'],
  ['concept\n', 'lists no concept'],
])('the seeds in %j are refused', async (text, message) => {
  await expect((await setUp({ 's.csv': text })).codes(['s.csv'])).rejects.toThrow(message);
});

test('a code book adds the codes that have no vector, and a hierarchy its descendants', async () => {
  const { at, codes } = await setUp({
    'book.csv': 'concept,label\nICD9CM:250.33,Rare\nICD9CM:401.9,Other\n',
    'tree.csv': 'child,parent\nICD9CM:249,Group:diabetes\nICD9CM:250,Group:diabetes\n',
  });
  const files = { labels: [{ path: at('book.csv') }], hierarchy: [{ path: at('tree.csv') }] };
  expect(await codes([], { seeds: ['Group:diabetes'], ...files })).toBe('249.00 250.00 250.10 250.33');
});

test('the SQL finds just the codes of the list, with a quote as text', async () => {
  const tables = createTables({ scratch: project().folder, threads: 1 });
  onTestFinished(() => tables.close());
  const hostile = "o'x') OR ('1'='1";
  const many = Array.from({ length: 1200 }, (_, code) => `Own:${code}.5`);
  const rows = [
    ['ICD9CM', '25010'],
    ['ICD9Proc', '25010'],
    ['Own', hostile],
    ['Own', 'other'],
    ['Own', '1199.5'],
  ];
  const table = await tables.load({ system: 'VARCHAR', code: 'VARCHAR' }, rows);
  const sql = toSql(
    ['ICD9CM:250.10', `Own:${hostile}`, ...many].map((key) => ({ key })),
    { undotted: true },
  );
  const found = await tables.query(`FROM ${table} WHERE ${sql}`);
  expect(found.map(Object.values)).toEqual([rows[0], rows[2], rows[4]]);
  expect(() => toSql([{ key: "Own:a\\'" }])).toThrow('backslash');
});

test("a concept set has ATLAS's fields, from Athena's table", async () => {
  const rows = [
    'concept_id|concept_name|domain_id|vocabulary_id|concept_class_id|standard_concept|concept_code|invalid_reason',
    '1|Retired|Condition|ICD9CM|5-dig billing code||250.00|D',
    '2|"Plain" diabetes|Condition|ICD9CM|5-dig billing code||250.00|',
    '3|Another system|Condition|ICD10||S|250.10|',
  ];
  const { at, read, expand } = await setUp({ 'CONCEPT.csv': rows.join('\n').replaceAll('|', '\t') });
  const save = async (seed) =>
    saveExpansion(at('set.json'), await expand([], { seeds: [seed] }), { atlas: at('CONCEPT.csv') });
  await expect(save('253.5')).rejects.toThrow('0 of 1 concept');
  expect(await save('250')).toEqual(['ICD9CM:250.10']);
  const concept = {
    CONCEPT_ID: 2,
    CONCEPT_NAME: '"Plain" diabetes',
    STANDARD_CONCEPT: 'N',
    STANDARD_CONCEPT_CAPTION: 'Non-Standard',
    INVALID_REASON: 'V',
    INVALID_REASON_CAPTION: 'Valid',
    CONCEPT_CODE: '250.00',
    DOMAIN_ID: 'Condition',
    VOCABULARY_ID: 'ICD9CM',
    CONCEPT_CLASS_ID: '5-dig billing code',
  };
  expect(JSON.parse(read('set.json'))).toEqual({
    items: [{ concept, isExcluded: false, includeDescendants: false, includeMapped: false }],
  });
});

test('a list counts patients, not mentions, and an aligned embedding keeps the numbers', async () => {
  const visit = (patient, month, codes) =>
    codes.map((code) => `${patient},2020-0${month}-01,${code}\n`).join('');
  const visits = [1, 2, 3].map((month) => visit('a', month, 'xyz'.split('')) + visit('b', month, ['x', 'y']));
  const { at } = project({ 'c.csv': `p,d,c\n${visits.join('')}${visit('c', 1, ['x', 'z', 'rare'])}` });
  const table = { path: at('c.csv'), patient: 'p', date: 'd', codes: [{ system: 'T', columns: 'c' }] };
  const { embeddings } = await runExperiment(
    {
      sources: { s: { use: 'claims', minPatients: 2, tables: [table] } },
      embeddings: { own: { source: 's' }, turned: { from: 'own', align: 'own' } },
    },
    { out: at('run'), threads: 1 },
  );
  expect(embeddings.turned.aligned).toMatchObject({ shared: 3, heldOut: 1 });
  const rows = await expandQuery(await loadEmbedding(at('run/embeddings/turned.txt')), { seeds: ['T:*'] });
  expect(rows.map(({ key, patients }) => `${key} ${patients}`)).toEqual(['T:x 3', 'T:y 2', 'T:z 2']);
});
