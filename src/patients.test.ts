import { existsSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import {
  exportEmbedding,
  exportEvents,
  indexPatients,
  initExperiment,
  loadEmbedding,
  writePatientFeatures,
} from 'medvec';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';

const claims = `patient,date,known,code
007,2010-01-01,2010-01-01,a
007,2010-01-11,2010-01-11,a
007,2010-01-21,2010-02-01,b
007,2010-01-21,2010-01-21,rare
7,2010-01-01,2010-01-01,a
7,2010-01-02,,b
8,2010-02-01,2010-01-01,b
9,2010-01-01,2010-01-01,rare
`;

async function setUp(files = {}, columns = { date: 'date', knownAt: 'known' }, source = {}) {
  const table = {
    path: 'claims.csv',
    patient: 'patient',
    codes: [{ system: 'X', columns: 'code' }],
    ...columns,
  };
  const { at, read } = project({
    'claims.csv': claims,
    'vectors.txt': '2 2\nX:a 1 0\nX:b 0 1\n',
    'experiment.yaml': { sources: { visits: { use: 'claims', tables: [table], ...source } } },
    ...files,
  });
  const vectors = await loadEmbedding(at('vectors.txt'));
  async function features(options = {}) {
    await writePatientFeatures(at('experiment.yaml'), {
      vectors,
      out: at('out.csv'),
      threads: 1,
      ...options,
    });
    const [header, ...rows] = read('out.csv').trimEnd().split('\n');
    return [header, ...rows.sort()];
  }
  return { at, read, vectors, features };
}

test('every patient gets the mean over their distinct concepts, however rare', async () => {
  expect(await (await setUp()).features()).toEqual([
    'patient,concepts,known,v1,v2',
    '007,3,2,0.5,0.5',
    '7,2,2,0.5,0.5',
    '8,1,1,0,1',
    '9,1,0,,',
  ]);
});

test('IDF weighs by rarity, and decay by the last day of each concept', async () => {
  const { features } = await setUp();
  const shareOfA = async (options) => Number((await features(options))[1].split(',')[3]);
  // Of the three patients with a known concept, two have a and all have b.
  const idf = 1 + Math.log(4 / 3);
  expect(await shareOfA({ pooling: 'idf' })).toBeCloseTo(idf / (idf + 1), 6);
  expect(await shareOfA({ pooling: 'decay', halfLife: 5 })).toBeCloseTo(0.25 / 1.25, 6);
});

test('nothing that happened or was known on or after the index date is used', async () => {
  const { features } = await setUp();
  expect((await features({ indexDate: '2010-02-01' })).slice(1)).toEqual([
    '007,2,1,1,0',
    '7,1,1,1,0',
    '8,0,0,,',
    '9,1,0,,',
  ]);
  await expect(features({ indexDate: '2010-02-30' })).rejects.toThrow('not a day of the calendar');
});

test('each patient may have an index date, and one without gets no features', async () => {
  const { at, features } = await setUp({
    'index.csv': 'id;start\n007;02/02/2010\n8;31/01/2010\nnew;31/01/2010\n',
  });
  expect((await features({ indexDate: { path: at('index.csv') } })).slice(1)).toEqual([
    '007,2010-02-02,3,2,0.5,0.5',
    '7,,0,0,,',
    '8,2010-01-31,0,0,,',
    '9,,0,0,,',
    'new,2010-01-31,0,0,,',
  ]);
});

test('index dates that match nobody are refused', async () => {
  const { at, features } = await setUp({ 'index.csv': 'patient,date\nP7,2010-01-01\n' });
  await expect(features({ indexDate: { path: at('index.csv') } })).rejects.toThrow(
    '0 of 1 patient with an index',
  );
});

test('a patient has a row for each index date, of what lies between the look-back and the gap', async () => {
  const { at, vectors, features } = await setUp({
    'index.csv': 'patient,date\n007,2010-01-12\n007,2010-02-11\n',
  });
  const indexDate = { path: at('index.csv') };
  const own = async (options) => (await features({ indexDate, ...options })).slice(1, 3);
  expect(await own({})).toEqual(['007,2010-01-12,1,1,1,0', '007,2010-02-11,3,2,0.5,0.5']);
  // The last a is 31 days before the second date, and b was known 10 days before it.
  expect((await own({ lookBack: '1 month' }))[1]).toBe('007,2010-02-11,3,2,0.5,0.5');
  expect((await own({ lookBack: '30 days' }))[1]).toBe('007,2010-02-11,2,1,0,1');
  expect((await own({ gap: '9 days' }))[1]).toBe('007,2010-02-11,3,2,0.5,0.5');
  expect((await own({ gap: '10 days' }))[1]).toBe('007,2010-02-11,2,1,1,0');
  expect((await own({ lookBack: ['1 week', '30 days', '1 year'] }))[1]).toBe(
    '007,2010-02-11,3,2,,,0,1,0.5,0.5',
  );
  await expect(own({ lookBack: '1 week', gap: '7 days' })).rejects.toThrow('longer than the gap');
  await expect(features({ lookBack: '1 year' })).rejects.toThrow('needs an index date');
  await expect(indexPatients(at('experiment.yaml'), { vectors, indexDate })).rejects.toThrow(
    'more than one index',
  );
});

test('several poolings stand side by side', async () => {
  const { features } = await setUp({ 'vectors.txt': '2 2\nX:a 3 -1\nX:b 0 2\n' });
  const cells = (await features({ pooling: ['max', 'min', 'unit'] }))[1].split(',').slice(3).map(Number);
  const idf = 1 + Math.log(4 / 3);
  const length = Math.hypot(3 * idf, 2 - idf);
  expect(cells).toEqual([
    3,
    2,
    0,
    -1,
    expect.closeTo((3 * idf) / length, 6),
    expect.closeTo((2 - idf) / length, 6),
  ]);
});

test('held-out patients are covered and marked, and have no say in the weights', async () => {
  const { at, vectors, features } = await setUp({ 'test.csv': 'patient\n8\n' }, undefined, {
    holdOut: { path: 'test.csv' },
  });
  // Without patient 8, a and b are equally common.
  expect(await features({ pooling: 'idf' })).toEqual([
    'patient,side,concepts,known,v1,v2',
    '007,training,3,2,0.5,0.5',
    '7,training,2,2,0.5,0.5',
    '8,held-out,1,1,0,1',
    '9,training,1,0,,',
  ]);
  const index = await indexPatients(at('experiment.yaml'), { vectors });
  expect(index.similar('7').map(({ patient, side }) => `${patient} ${side}`)).toEqual([
    '007 training',
    '8 held-out',
  ]);
});

test('events from `until` on have no say in the weights', async () => {
  const { features } = await setUp({}, undefined, { until: '2010-01-15' });
  // By then two patients had a, and none was known to have b.
  const idf = 1 + Math.log(3);
  expect(Number((await features({ pooling: 'idf' }))[1].split(',')[4])).toBeCloseTo(idf / (idf + 1), 6);
});

test('events are written as they were read, for their owner alone, and replace no other file', async () => {
  const { at, read } = await setUp({ 'notes.csv': 'mine\n1\n' });
  const write = (out) => exportEvents(at('experiment.yaml'), { out: at(out), threads: 1 });
  await write('events.csv');
  expect(await write('events.csv')).toEqual({ patients: 4, events: 8 });
  expect(
    read('events.csv')
      .split('\n')
      .filter((line) => /^(patient|7|8),/.test(line))
      .sort(),
  ).toEqual([
    '7,2010-01-01,2010-01-01,X:a',
    '7,2010-01-02,,X:b',
    '8,2010-02-01,2010-02-01,X:b',
    'patient,date,known_at,concept',
  ]);
  expect(statSync(at('events.csv')).mode & 0o077).toBe(0);
  await expect(write('notes.csv')).rejects.toThrow('exists already');
  await expect(write('claims.csv')).rejects.toThrow('one of the inputs');
});

test('a file of events is a source that gives the same events, by what init writes for it', async () => {
  const lab = 'patient,date,known,code,flag\n1,2010-01-01,2010-01-09,2345-7,high\n1,2010-01-02,,2345-7,\n';
  const codes = [{ system: 'LOINC', columns: 'code', suffix: 'flag' }];
  const { at, read } = await setUp({ 'claims.csv': lab }, { date: 'date', knownAt: 'known', codes });
  await exportEvents(at('experiment.yaml'), { out: at('events.parquet'), threads: 1 });
  await initExperiment(at('events.parquet'), { out: at('again.yaml') });
  writeFileSync(at('again.yaml'), read('again.yaml').replace(/holdOut: [\d.]+/, 'holdOut: 0'));
  await exportEvents(at('again.yaml'), { out: at('again.csv'), threads: 1 });
  expect(read('again.csv')).toBe(
    'patient,date,known_at,concept\n1,2010-01-01,2010-01-09,LOINC:2345-7/high\n1,2010-01-02,,LOINC:2345-7\n',
  );
});

test('an index date with an undated table is an error, and leaves no file', async () => {
  const { at, features } = await setUp({}, {});
  await expect(features({ indexDate: '2010-02-01' })).rejects.toThrow('has no "date"');
  expect(existsSync(at('out.csv'))).toBe(false);
});

test('vectors that match no concept are an error', async () => {
  const { features } = await setUp({ 'vectors.txt': '1 1\nY:a 1\n' });
  await expect(features()).rejects.toThrow(/0 of the patients' 7 concepts.*X:.*Y:a/);
});

test('no input is replaced, under any of its names', async () => {
  const { at, vectors, features } = await setUp();
  symlinkSync(at(), at('again'));
  await expect(features({ out: at('again', 'claims.csv') })).rejects.toThrow('one of the inputs');
  await expect(exportEmbedding(vectors, at('vectors.txt'), { format: 'binary' })).rejects.toThrow(
    'one of the inputs',
  );
});

test('similar patients are found as they were before the index date', async () => {
  const { at, vectors } = await setUp();
  const index = await indexPatients(at('experiment.yaml'), { vectors, indexDate: '2010-02-02' });
  expect(index.similar('8').map(({ patient, distance }) => [patient, distance])).toEqual([
    ['007', Math.SQRT2 / 2],
    ['7', Math.SQRT2],
  ]);
});
