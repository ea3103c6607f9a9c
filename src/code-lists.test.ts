import { Random } from '@medvec/core';
import { createTables } from '@medvec/tables';
import { expect, onTestFinished, test } from 'vitest';
import { project } from './experiments.fixtures.js';
import { listTotals } from './code-lists.js';
import { expandQuery, loadEmbedding, runExperiment, saveExpansion, toSql, toValueSet } from './index.js';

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
  const { at, codes, expand } = await setUp({
    'book.csv': 'concept,label\nICD9CM:250.33,Rare\nICD9CM:401.9,Other\n',
    'tree.csv': 'child,parent\nICD9CM:249,Group:diabetes\nICD9CM:250,Group:diabetes\n',
  });
  const files = { labels: [{ path: at('book.csv') }], hierarchy: [{ path: at('tree.csv') }] };
  expect(await codes([], { seeds: ['Group:diabetes'], ...files })).toBe('249.00 250.00 250.10 250.33');
  await saveExpansion(at('1.csv'), await expand([], { seeds: ['Group:diabetes'], ...files }));
  expect(await codes(['1.csv'])).toBe('249.00 250.00 250.10 250.33');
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

/** The codes among these that a condition selects. */
async function selectedBy(sql, codes, system = 'ICD9CM') {
  const tables = createTables({ scratch: project().folder, threads: 1 });
  onTestFinished(() => tables.close());
  const rows = codes.map((code) => [system, code]);
  const table = await tables.load({ system: 'VARCHAR', code: 'VARCHAR' }, rows);
  return (await tables.query(`FROM ${table} WHERE ${sql}`)).map(({ code }) => code);
}

test('the SQL of a category selects its rare codes too, less those rejected, and no drug that starts alike', async () => {
  const { expand } = await setUp({ 'no.csv': 'concept,decision\nICD9CM:250.10,reject\n' });
  const list = await expand(['no.csv'], { seeds: ['250'], avoid: ['250.x3'] });
  const dotted = ['250', '250.00', '250.10', '250.12', '250.13', '250.9', '251.2', '25000123456'];
  expect(await selectedBy(toSql(list), dotted)).toEqual(['250', '250.00', '250.12', '250.9']);
  const undotted = dotted.map((code) => code.replace('.', ''));
  expect(await selectedBy(toSql(list, { undotted: true }), undotted)).toEqual([
    '250',
    '25000',
    '25012',
    '2509',
  ]);
});

test('a row that a program takes out of a list is out of its SQL', async () => {
  const list = await (await setUp()).expand([], { seeds: ['250*'] });
  const sql = toSql(list.filter(({ key }) => key !== 'ICD9CM:250.10'));
  expect(await selectedBy(sql, ['250.00', '250.10', '250.11'])).toEqual(['250.00', '250.11']);
});

test('no proposal is in a finished list, unless k asks for it', async () => {
  const { expand } = await setUp();
  const [usual, asked] = [
    await expand([], { seeds: ['250'], k: undefined }),
    await expand([], { seeds: ['250'], k: 1 }),
  ];
  expect(usual).toHaveLength(6);
  expect(await selectedBy(toSql(usual), ['250.00', '253.5'])).toEqual(['250.00']);
  expect(toValueSet(usual).compose.include[0].concept).toHaveLength(2);
  expect(await selectedBy(toSql(asked), ['250.00', '253.5', '253.51'])).toEqual(['250.00', '253.5']);
});

test.each([
  ['ICD9CM', () => ['250', '251', 'V58', 'E850'], '0129', 2],
  ['ICD10CM', () => ['C43', 'C4A', 'C44', 'C50'], '019A', 3],
])(
  'in %s, the SQL selects just the codes that a list would show if it knew them all',
  async (system, categories, marks, depth) => {
    const random = new Random('sql', system);
    const pick = (among) => among[random.below(among.length)];
    const draw = () => {
      const category = pick(categories());
      const detail = Array.from({ length: random.below(category.length === 4 ? 2 : depth + 1) }, () =>
        pick(marks),
      );
      return [category, detail.join('')].filter(Boolean).join('.');
    };
    const all = [...new Set(Array.from({ length: 300 }, draw))].sort();
    const known = (codes) => codes.map((code) => `${system}:${code} 1 1\n`).join('');
    const { at } = project({
      'some.txt': known(all.filter((_, place) => place % 3 === 0)),
      'all.txt': known(all),
    });
    const [some, whole] = [await loadEmbedding(at('some.txt')), await loadEmbedding(at('all.txt'))];
    const [a, b, c] = categories();
    const patterns = () =>
      [`${draw()}*`, `${a}.x${pick(marks)}`, `${a}.1-${pick([b, c])}.1`, `${a}-${b}`].map(
        (text) => `${system}:${text}`,
      );
    for (let round = 0; round < 6; round++) {
      const query = {
        seeds: [`${system}:${categories()[3]}`, pick(patterns()), pick(patterns())],
        avoid: [`${system}:${pick([a, b])}.${pick(marks)}*`],
        k: 0,
      };
      const list = await expandQuery(some, query);
      const expected = (await expandQuery(whole, query)).map(({ key }) => key.split(':')[1]);
      const bare = (codes) => codes.map((code) => code.replace('.', ''));
      expect(await selectedBy(toSql(list), all), JSON.stringify(query)).toEqual(expected);
      expect(await selectedBy(toSql(list, { undotted: true }), bare(all))).toEqual(bare(expected));
    }
  },
);

test('a prefix of a private system stays text in the SQL', async () => {
  const { at } = project({ 'v.txt': "Own:a_b'1 1 0\nOwn:other 0 1\n" });
  const list = await expandQuery(await loadEmbedding(at('v.txt')), { seeds: ["Own:a_b'*"], k: 0 });
  expect(await selectedBy(toSql(list), ["a_b'2", "axb'2", 'other'], 'Own')).toEqual(["a_b'2"]);
});

test('the last file of a review is enough', async () => {
  const { at, read, write, expand, codes } = await setUp();
  const mark = (name, code, decision) =>
    write({ [name]: read(name).replace(new RegExp(`:${code},.*`), `$&${decision}`) });
  await saveExpansion(at('1.csv'), await expand([], { seeds: ['250*'], avoid: ['250.1x'], k: 9 }));
  mark('1.csv', '253.5', 'reject');
  mark('1.csv', '249.00', 'accept');
  await saveExpansion(at('2.csv'), await expand(['1.csv'], { k: 9 }));
  mark('2.csv', '276.0', 'no');
  await saveExpansion(at('3.csv'), await expand(['2.csv'], { k: 9 }));

  expect(read('3.csv')).toMatch(/^ICD9CM:249.00,.*,accept$[^]*^ICD9CM:253.5,.*,reject$/m);
  expect(await codes(['3.csv'], { k: 9 })).toBe('249.00 250.00 251.2');
  const sql = toSql(await expand(['3.csv']));
  expect(await selectedBy(sql, ['249.00', '250.10', '250.11', '250.20', '251.2', '253.5'])).toEqual([
    '249.00',
    '250.20',
  ]);
});

test('a code that was named despite an avoided prefix outlasts the review', async () => {
  const { at, expand, codes } = await setUp();
  await saveExpansion(at('1.csv'), await expand([], { seeds: ['250.10'], avoid: ['250*'] }));
  expect(await codes(['1.csv'], { seeds: ['249-250'] })).toBe('249.00 250.10');
});

test('a reviewer who deletes a row is told that a pattern brings it back', async () => {
  const { at, read, write, expand } = await setUp();
  await saveExpansion(at('1.csv'), await expand([], { seeds: ['250'] }));
  write({ '1.csv': read('1.csv').replace(/^ICD9CM:250.10.*\n/m, '') });
  const events = [];
  await expandQuery(
    await loadEmbedding(at('v.txt')),
    { seedFiles: [at('1.csv')] },
    { onProgress: (event) => events.push(event) },
  );
  expect(JSON.stringify(events)).toContain(
    'has no row for ICD9CM:250.10, but its row ICD9CM:250 brings that in',
  );
});

test('records count everyone, and the file shows no small cell and no rare code', async () => {
  const groups = [
    [40, '250.00'],
    [20, '250.00 250.10'],
    [15, '250.10'],
    [5, '250.00 250.20'],
    [25, '250.20'],
    [3, '250.33'],
    [2, '250.91'],
    [30, '253.5'],
  ];
  const rows = groups.flatMap(([size, codes], group) =>
    Array.from({ length: size }, (_, patient) =>
      codes.split(' ').map((code) => `${group}-${patient},${code}\n`),
    ).flat(),
  );
  const { at, read, expand } = await setUp({
    'c.csv': `p,c\n${rows.join('')}`,
    'book.csv': 'concept,label\nICD9CM:250.33,Rare\nICD9CM:250.40,Absent\n',
  });
  const tables = [{ path: at('c.csv'), patient: 'p', codes: [{ system: 'ICD9CM', columns: 'c' }] }];
  const records = {
    labels: [{ path: at('book.csv') }],
    sources: { s: { use: 'claims', holdOut: 0.3, tables } },
  };
  const list = await expand([], { seeds: ['250'], records, k: undefined });
  expect(listTotals(list)).toEqual({ patients: 140, selected: 110, unlisted: 2, withProposals: 140 });
  expect(list.slice(0, 6).map(({ key, patients, adds }) => `${key.slice(7)} ${patients} ${adds}`)).toEqual([
    '250.00 65 65',
    '250.10 35 15',
    '250.20 30 25',
    '250.33 3 3',
    '250.40 0 0',
    '253.5 30 30',
  ]);
  await saveExpansion(at('list.csv'), list);
  const cells = read('list.csv')
    .split('\n')
    .map((line) => line.split(',').slice(7, 9).join());
  expect(cells.slice(0, 6)).toEqual([
    'patients,adds',
    '65,65',
    '35,15',
    '30,all but fewer than 11',
    'fewer than 11,fewer than 11',
    '0,0',
  ]);
  expect(read('list.csv')).not.toContain('250.91');
});
