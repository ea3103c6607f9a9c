import { beforeEach, expect, test } from 'vitest';
import { medvec, project } from '../src/experiments.fixtures.js';

let files;
const succeed = async (line) => {
  const { status, stdout, stderr } = await medvec(line.split(/ +/), { cwd: files.folder });
  expect(status, stderr).toBe(0);
  return stdout;
};
const json = async (line) => JSON.parse(await succeed(`${line} --json`));
const keysOf = (concepts) => concepts.map(({ key }) => key);

beforeEach(() => {
  const table = {
    path: 'claims.csv',
    patient: 'patient',
    date: 'date',
    codes: [{ system: 'ICD9CM', columns: 'code' }],
  };
  files = project({
    'v.txt':
      '5 3\nICD9CM:250.00 1 0 0\nICD9CM:250.02 4 3 0\nICD9CM:244.9 0 1 0\nDrug:metformin 1 0 1\nDrug:thyroxine 0 1 1\n',
    'labels.csv': 'code,label\n25000,Diabetes mellitus\n25002,Uncontrolled diabetes\n2449,Hypothyroidism\n',
    'types.csv': 'concept,type\nICD9CM:244.9,Thyroid\nDrug:thyroxine,Thyroid\nICD9CM:250.02,Pancreas\n',
    'terms.csv': 'concept,name\nICD9CM:250.00,high blood sugar\nICD9CM:244.9,slow thyroid\n',
    'claims.csv': 'patient,date,code\na,2010-01-01,25000\na,2012-01-01,2449\nb,2010-01-01,25000\n',
    'index.csv': 'id,site,start\na,1,02/01/2011\nb,1,02/01/2009\n',
    'claims.yaml': { sources: { visits: { use: 'claims', tables: [table] } } },
    'phrases.yaml': { normalisers: { lay: { terminology: { path: 'terms.csv' } } } },
  });
});

test('neighbours, by code and by label', async () => {
  expect(await json('neighbours v.txt 25000 --system ICD9CM -k 1')).toEqual([
    { key: 'ICD9CM:250.02', label: null, similarity: 0.8 },
  ]);
  expect(
    await succeed(
      'neighbours v.txt diabetes mellitus --labels ICD9CM=labels.csv --types types.csv --by type -k 1',
    ),
  ).toMatch(/Pancreas\n.*\n +0.8000 +ICD9CM:250.02 +Uncontrolled diabetes\n\nThyroid\n/);
  const unclear = await medvec(['neighbours', 'v.txt', 'diabetes', '--labels', 'ICD9CM=labels.csv'], {
    cwd: files.folder,
  });
  expect(unclear).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('fits 2 concepts'),
  });
});

test('an analogy, on exported vectors that keep their labels', async () => {
  await succeed('export v.txt --labels ICD9CM=labels.csv --out new/v.bin');
  expect(await json('analogy new/v.bin metformin 250.00 thyroxine -k 1')).toEqual([
    { key: 'ICD9CM:244.9', label: 'Hypothyroidism', similarity: 1 },
  ]);
});

test('an expansion, from a phrase to a ValueSet and from codes to a table', async () => {
  await succeed('run phrases.yaml --out run');
  const found = await json(
    'expand v.txt --phrase sugar --normaliser run/normalisers/lay -k 1 --out set.json',
  );
  expect(keysOf(found)).toEqual(['ICD9CM:250.00', 'ICD9CM:250.02', 'Drug:metformin']);
  expect(JSON.parse(files.read('set.json')).compose.include[0].concept).toEqual([
    { code: '250.00' },
    { code: '250.02' },
  ]);
  await succeed('expand v.txt 25000 --system ICD9CM -k 1 --out list.csv');
  expect(files.read('list.csv')).toBe(
    'concept,system,code,label,similarity,seed,reason,patients,decision\nICD9CM:250.00,ICD9CM,250.00,,1,true,seed,,\nICD9CM:250.02,ICD9CM,250.02,,0.8,false,hierarchy,,\n',
  );
});

test('patient features before their index dates, and similar patients', async () => {
  const index = '--index-dates index.csv --patient-column id --date-column start --date-format DD/MM/YYYY';
  await succeed(`patients claims.yaml --source visits --vectors v.txt ${index} --out f.csv`);
  expect(files.read('f.csv').split('\n').sort()).toEqual([
    '',
    'a,2011-01-02,1,1,1,0,0',
    'b,2009-01-02,0,0,,,',
    'patient,date,concepts,known,v1,v2,v3',
  ]);
  expect(await succeed('similar claims.yaml --vectors v.txt --patient a')).toMatch(
    /^Patient b, at 0.7071\n.*\n.*both have ICD9CM:250.00\n50.0% +1.4142 +ICD9CM:244.9 → ICD9CM:250.00\n$/,
  );
});
