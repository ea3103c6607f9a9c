import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import { contentsOf, project } from './experiments.fixtures.js';

/** Each of 120 patients has two of six common codes in one month. Three of them have a rare code as well. */
function hospital() {
  const rows = Array.from({ length: 120 }, (_, patient) =>
    [
      `40${patient % 3}1`,
      `25${Math.floor(patient / 3) % 3}0`,
      ...(patient < 3 ? ['V5869', 'Quennell'] : []),
    ].map((code) => `MRN-77${patient},1987-06-2${patient % 9},${code}\n`),
  );
  const { folder } = project({
    'claims.csv': `id,day,code\n${rows.flat().join('')}MRN-77999,1987-06-31,4001\nMRN-77998,1987-06-20\n`,
    'labels.csv': 'code,name\n4001,Common\nV5869,Seldom seen\n',
  });
  const table = {
    path: join(folder, 'claims.csv'),
    patient: 'id',
    date: 'day',
    codes: [{ system: 'ICD9CM', columns: 'code' }],
  };
  const config = {
    labels: [{ path: join(folder, 'labels.csv'), code: 'code', label: 'name', system: 'ICD9CM' }],
    sources: { visits: { use: 'claims', tables: [table] } },
  };
  return { folder, config };
}

const trainer = { use: 'svd', dimensions: 2, shift: 1 };

function expectNothingPrivateIn(folder) {
  const text = Object.values(contentsOf(folder)).join('\n');
  expect(text).toMatch(/ICD9CM:400\.1/);
  expect(text.match(/MRN-77|1987-06|V58\.?69|Seldom seen|Quennell/g)).toBeNull();
}

test('a release has a floor of its own, and is a source as it stands', async () => {
  const { folder, config } = hospital();
  config.sources.visits.minPatients = 1;
  const out = join(folder, 'counts');
  expect(await shareCounts(config, { out, threads: 1 })).toMatchObject({
    interval: '1 month',
    concepts: 6,
    pairs: 9,
    leftOut: { concepts: 'fewer than 11', pairs: 0 },
  });
  expectNothingPrivateIn(out);
  expect(readFileSync(join(out, 'concepts.tsv'), 'utf8')).toContain('ICD9CM:400.1\t40\t40\tCommon\n');

  const sources = { shared: { use: 'graph', path: out } };
  const run = await runExperiment(
    { sources, embeddings: { shared: { source: 'shared', trainer } } },
    { threads: 1 },
  );
  expect(run.sources.shared).toEqual({ patients: 120, bags: 120, concepts: 6, mentions: 240 });
  await expect(shareCounts({ sources }, { out: join(folder, 'again') })).rejects.toThrow(
    /does not tell patients apart/,
  );
});

test('a run folder holds no patient, date of care, rare concept or rejected cell', async () => {
  const { folder, config } = hospital();
  const out = join(folder, 'run');
  await runExperiment({ ...config, embeddings: { own: { source: 'visits', trainer } } }, { out, threads: 1 });
  expectNothingPrivateIn(out);
});

test("sites that chose differently among a GEM's alternatives are not added up", async () => {
  const rows = (code, first) =>
    Array.from({ length: 22 }, (_, id) => `${first + id},${code},ICD10CM:I10\n`).join('');
  const { at } = project({
    'gem.txt': '4240 I348 10000\n4240 I349 10000\n',
    'north.csv': `id,a,b\n${rows('ICD9CM:4240', 0)}${rows('ICD10CM:I348', 30)}`,
    'south.csv': `id,a,b\n${rows('ICD9CM:4240', 0)}`,
  });
  const recode = [{ gems: at('gem.txt'), from: { system: 'ICD9CM' }, to: { system: 'ICD10CM' } }];
  for (const site of ['north', 'south']) {
    const table = {
      path: at(`${site}.csv`),
      patient: 'id',
      codes: [{ system: { before: ':' }, columns: ['a', 'b'] }],
    };
    await shareCounts(
      { sources: { own: { use: 'claims', tables: [table], recode } } },
      { out: at('counts', site), threads: 1 },
    );
  }
  const merged = {
    sources: { all: { use: 'graph', path: at('counts') } },
    embeddings: { e: { source: 'all' } },
  };
  await expect(runExperiment(merged)).rejects.toThrow(
    /recoded ICD9CM:424\.0 to ICD10CM:I34\.8 and .* to ICD10CM:I34\.9/,
  );
});

test('a folder records how its common codes were recoded, and never a rare one', async () => {
  const rows = Array.from({ length: 23 }, (_, id) => `${id},25000,${id === 0 ? '40101' : '4019'}\n`);
  const { at } = project({ 'c.csv': `id,a,b\n${rows.join('')}` });
  const table = { path: at('c.csv'), patient: 'id', codes: [{ system: 'ICD9CM', columns: ['a', 'b'] }] };
  const own = { use: 'claims', minPatients: 1, tables: [table], recode: [{ category: 'ICD9CM' }] };
  const { recoding } = await shareCounts({ sources: { own } }, { out: at('counts'), threads: 1 });
  expect(recoding).toEqual({
    'ICD9CM:*': 'categories',
    'ICD9CM:250.00': 'ICD9CM:250',
    'ICD9CM:401.9': 'ICD9CM:401',
  });
});

test('counts say whom the source holds out, and `everyone` counts them too', async () => {
  const { folder, config } = hospital();
  config.sources.visits.holdOut = 0.05;
  const said = [];
  const onProgress = (event) => event.level === 'warn' && said.push(event.message);
  const some = await shareCounts(config, { out: join(folder, 'some'), onProgress });
  expect(some).toMatchObject({ heldOut: 'fewer than 11', note: expect.stringMatching(/held out/) });
  expect(said.join()).toMatch(/leave out \d patients .* --everyone/);
  const all = await shareCounts(config, { out: join(folder, 'all'), everyone: true });
  expect(all).toMatchObject({ patients: 120, note: 'Small cells suppressed.' });
  expect(all).not.toHaveProperty('heldOut');
  expect(readFileSync(join(folder, 'all/concepts.tsv'), 'utf8')).toContain('ICD9CM:400.1\t40\t40');
});
