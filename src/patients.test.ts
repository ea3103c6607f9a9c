import { existsSync, symlinkSync } from 'node:fs';
import { exportEmbedding, indexPatients, loadEmbedding, writePatientFeatures } from 'medvec';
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

async function setUp(files = {}, columns = { date: 'date', knownAt: 'known' }) {
  const table = {
    path: 'claims.csv',
    patient: 'patient',
    codes: [{ system: 'X', columns: 'code' }],
    ...columns,
  };
  const { at, read } = project({
    'claims.csv': claims,
    'vectors.txt': '2 2\nX:a 1 0\nX:b 0 1\n',
    'experiment.yaml': { sources: { visits: { use: 'claims', tables: [table] } } },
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
  return { at, vectors, features };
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
    '007,3,2,0.5,0.5',
    '7,0,0,,',
    '8,0,0,,',
    '9,0,0,,',
    'new,0,0,,',
  ]);
});

test.each([
  ['patient,date\n7,2010-01-01\n7,2011-01-01\n', 'more than one index date'],
  ['patient,date\nP7,2010-01-01\n', '0 of 1 patient with an index date matched'],
])('index dates that cannot be used are refused (%#)', async (index, message) => {
  const { at, features } = await setUp({ 'index.csv': index });
  await expect(features({ indexDate: { path: at('index.csv') } })).rejects.toThrow(message);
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
