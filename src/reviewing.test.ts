import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadNormaliser, normalise, normaliseFile, runExperiment } from './index.js';

const folder = mkdtempSync(join(tmpdir(), 'medvec-reviewing-'));
const path = (name) => join(folder, name);
const saved = path('run/normalisers/events');
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, ...lines) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), `${lines.join('\n')}\n`);
  return path(name);
}

// Made-up codes, in the layout of a MedDRA release.
const preferred = { 19000001: 'Nausea', 19000002: 'Headache', 19000003: 'Paraesthesia' };
const lowest = ['19000011$Feeling queasy$19000001', '19000012$Frontal headache$19000002'];
const terms = Object.entries(preferred);
file('MedAscii/pt.asc', ...terms.map(([id, name]) => `${id}$${name}$$19900001$$$$$$$$`));
file(
  'MedAscii/mdhier.asc',
  ...terms.map(([id, name]) => `${id}$19100001$19200001$19900001$${name}$H$G$Troubles$Tr$$19900001$Y$`),
);
const llt = [...terms.map(([id, name]) => `${id}$${name}$${id}`), ...lowest].map((row) => `${row}$$$$$$$Y$$`);
const terminology = { path: file('MedAscii/llt.asc', ...llt) };

const run = (more = {}) =>
  runExperiment({ normalisers: { events: { terminology, ...more } } }, { out: path('run'), threads: 1 });
const withOverrides = (...lines) => loadNormaliser(saved, { overrides: file('decided.csv', ...lines) });
const verdicts = async (model, ...phrases) =>
  (await normalise(model, phrases)).map(({ status, candidates, findings }) =>
    [status, ...(findings ?? candidates.slice(0, 1)).map(({ name }) => name)].join(' '),
  );
async function tableOf(model, phrases) {
  await normaliseFile(model, phrases, path('coded.csv'), { force: true });
  const [header, ...rows] = readFileSync(path('coded.csv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

let model;
beforeAll(async () => {
  await run();
  model = await loadNormaliser(saved);
});

test('with no examples, only a whole name is automatic', async () => {
  expect(
    await verdicts(model, 'NAUSEA.', 'bad nausea', 'nausea and headache', 'no nausea', 'xylophone'),
  ).toEqual(['auto Nausea', 'review Nausea', 'review Nausea Headache', 'none', 'none']);
});

test("a filled concept is an automatic one, and comes with MedDRA's term and organ class", async () => {
  expect(await tableOf(model, ['feeling queasy', 'bad headache and hiccups'])).toMatchObject([
    {
      status: 'auto',
      concept: 'MedDRA:19000001',
      name: 'Nausea',
      term: 'Feeling queasy',
      term_id: 'MedDRA:19000011',
      organ_class: 'Troubles',
      organ_class_id: 'MedDRA:19900001',
      suggested_concept: '',
    },
    {
      status: 'review',
      concept: '',
      term: '',
      uncoded: 'hiccups',
      suggested_name: 'Headache',
      suggested_term: 'Headache',
    },
  ]);
});

describe('overrides', () => {
  test('win over a name, in any letter case, and may give several concepts or none', async () => {
    const own = await withOverrides(
      'phrase,concept',
      'Nausea,19000012',
      'headache,',
      'zaps,19000003|MedDRA:19000002',
    );
    expect(await verdicts(own, ' nausea', 'HEADACHE', 'Zaps')).toEqual([
      'auto Headache',
      'none',
      'auto Paraesthesia Headache',
    ]);
    expect(await normalise(own, ['nausea', 'headache'])).toMatchObject([
      { overridden: true, candidates: [{ probability: 1, term: { name: 'Frontal headache' } }] },
      { overridden: true, uncoded: [] },
    ]);
  });

  test('hold for the parts of a phrase', async () => {
    const own = await withOverrides('phrase,concept', 'zaps,19000003', 'yuck,19000001');
    expect(await verdicts(own, 'zaps and yuck', 'zaps and yuck and hiccups')).toEqual([
      'auto Paraesthesia Nausea',
      'review Paraesthesia Nausea',
    ]);
  });

  test.each([
    [['zaps,19000099'], /decided.csv:2.*no concept 19000099/s],
    [['zaps,1.9E+07'], /lost digits/],
    [['zaps,19000003', 'Zaps,'], /decided.csv:3.*another concept at .*decided.csv:2/s],
  ])('%j is an error with its line', async (rows, message) => {
    await expect(withOverrides('phrase,concept', ...rows)).rejects.toThrow(message);
  });

  test('may be a reviewed output, in which a row that nobody decided decides nothing', async () => {
    const phrases = ['zaps', 'bad nausea', 'xylophone', 'headache', 'nausea', 'nausea', 'slight headache'];
    const rows = await tableOf(model, phrases);
    rows[0].concept = '19000003';
    rows[3].concept = '';
    rows[5].concept = 'MedDRA:19000002';
    rows[6].concept = 'Not an event';
    const readBack = (rows) =>
      withOverrides(...[Object.keys(rows[0]), ...rows.map(Object.values)].map(String));
    const expected = [
      'auto Paraesthesia',
      'review Nausea',
      'none',
      'none',
      'auto Headache',
      'auto Headache',
      'none',
    ];
    const reviewed = await readBack(rows);
    expect(await verdicts(reviewed, ...phrases)).toEqual(expected);
    expect(await normalise(reviewed, ['xylophone'])).toMatchObject([{ uncoded: ['xylophone'] }]);
    // The next round's output carries every decision on.
    expect(await verdicts(await readBack(await tableOf(reviewed, phrases)), ...phrases)).toEqual(expected);
  });

  test("may have the input's own name for the column of phrases", async () => {
    const overrides = file('named.csv', 'reaction,concept', 'zaps,19000003');
    expect(await verdicts(await loadNormaliser(saved, { overrides, column: 'reaction' }), 'zaps')).toEqual([
      'auto Paraesthesia',
    ]);
  });

  test('are saved with the model, and come and go without its being fitted again', async () => {
    for (const [concept, verdict] of [
      ['19000003', 'auto Paraesthesia'],
      ['', 'none'],
      [undefined, 'auto Nausea'],
    ]) {
      const overrides =
        concept === undefined ? undefined : { path: file('own.csv', 'phrase,concept', `nausea,${concept}`) };
      const { normalisers } = await run(overrides && { overrides });
      expect(JSON.parse(readFileSync(path('run/results.json'), 'utf8')).normalisers.events).toMatchObject({
        reused: true,
        holdsPhrases: overrides !== undefined,
      });
      for (const own of [normalisers.events, await loadNormaliser(saved)])
        expect(await verdicts(own, 'nausea')).toEqual([verdict]);
    }
  });
});

test('a broad synonym suggests its highest term, and is never automatic', async () => {
  const term = (id, name, ...tags) => [
    '[Term]',
    `id: X:${id}`,
    `name: ${name}`,
    'synonym: "Spots" BROAD []',
    ...tags,
  ];
  const obo = file(
    'signs.obo',
    'format-version: 1.4',
    ...term(1, 'Papular exanthem', 'is_a: X:2'),
    ...term(2, 'Exanthem'),
  );
  const { normalisers } = await runExperiment(
    { normalisers: { signs: { terminology: { path: obo } } } },
    { threads: 1 },
  );
  expect(await verdicts(normalisers.signs, 'spots', 'exanthem')).toEqual([
    'review Exanthem',
    'auto Exanthem',
  ]);
});
