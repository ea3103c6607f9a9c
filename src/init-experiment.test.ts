import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkExperiment, initExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { folderOf } from '../packages/source-claims/src/claims.fixtures.js';

async function init(files) {
  const folder = folderOf(files);
  const out = join(folder, 'experiment.yaml');
  const draft = await initExperiment(folder, { out, threads: 1 });
  return { ...draft, out, source: parse(readFileSync(out, 'utf8')).sources.claims };
}

test('files of the same columns become one table, which reads as it is drafted', async () => {
  const header = 'Member ID,BirthDate,"Seen: on #1",dx1,dx2,dx_type,ndc,zip_code';
  const rows = (year) =>
    Array.from({ length: 11 }, (_, id) => `${id},1950-01-01,1/31/${year},25000,V5869,P,00378037301,02139`);
  const { source, choices, out } = await init({
    "it's_2008.csv": [header, ...rows(2008)],
    "it's_2009.csv": [header, ...rows(2009)],
    'names.csv': ['dx,description', '25000,Diabetes'],
  });
  expect(source).toMatchObject({
    tables: [
      {
        path: "it's_*.csv",
        patient: 'Member ID',
        date: 'Seen: on #1',
        codes: [
          { columns: 'dx?', system: 'ICD9CM' },
          { columns: 'ndc', system: 'NDC' },
        ],
      },
    ],
    labels: [{ path: 'names.csv', code: 'dx', label: 'description', system: 'ICD9CM' }],
  });
  expect(choices).toBe(0);
  expect((await checkExperiment(out, { threads: 1 })).sources.claims).toEqual({
    patients: 11,
    heldOut: 0,
    bags: 22,
    concepts: 3,
    mentions: 66,
  });
});

test.each([
  ['code', '3606', 'CHOOSE'],
  ['dx', '3606', 'CHOOSE'],
  ['icd9_code', '3606', 'CHOOSE'],
  ['icd9_dx', 'I10', 'CHOOSE'],
  ['icd9_proc', '3606', 'ICD9Proc'],
  ['diagnosis', 'I10', 'ICD10CM'],
  ['concept', 'ICD9CM:250.00', { before: ':' }],
  ['code,code_system', '3606,ICD-9-CM', { column: 'code_system' }],
  ['dx,icd_version', 'I10,10', { column: 'icd_version', values: { 9: 'ICD9CM', 10: 'ICD10CM' } }],
])('a column %s that holds %s gets the system %j', async (columns, cells, system) => {
  const { source } = await init({ 'e.csv': [`patient,${columns}`, `1,${cells}`] });
  expect(source.tables[0].codes).toEqual([{ columns: columns.split(',')[0], system }]);
});

test('a choice that is left unmade stops the run', async () => {
  const { out, choices } = await init({ 'e.csv': ['who,what', '1,a'] });
  expect(choices).toBe(3);
  await expect(checkExperiment(out)).rejects.toThrow(/Replace CHOOSE with the code system/);
});

test("a layout is known by its columns, and not by a file's name alone", async () => {
  expect((await init({ 'conditions.csv': ['START,PATIENT,CODE', '2020-01-01,p,44054006'] })).layout).toBe(
    'synthea',
  );
  expect((await init({ 'conditions.csv': ['day,member,dx', '2020-01-01,p,I10'] })).layout).toBeUndefined();
});

test('no file is replaced, and a folder with no codes is refused', async () => {
  const folder = folderOf({ 'experiment.yaml': 'mine' });
  await expect(initExperiment(folder, { out: join(folder, 'experiment.yaml') })).rejects.toThrow(
    /exists already/,
  );
  expect(readFileSync(join(folder, 'experiment.yaml'), 'utf8')).toBe('mine');
  await expect(initExperiment(folder)).rejects.toThrow(/no table of medical codes/);
});

test.each([
  ['encounter_id,patient_nbr,dx', ['1,7,I10', '2,8,I10'], 'patient_nbr'],
  ['patient_account_no,mbr_sys_key,dx', ['1,7,I10', '2,8,I10'], 'mbr_sys_key'],
  ['claim_id,dx', ['1,I10', '2,I10'], 'CHOOSE'],
  ['visit_id,date,dx', ['1,20080101,I10', '2,20080102,I10'], 'CHOOSE'],
  ['visit_id,insured_key,dx', ['1,7,I10', '2,7,I10'], 'CHOOSE'],
  ['id,date,dx', ['1,20080101,I10', '2,20080102,I10'], 'CHOOSE'],
  ['id,date,dx', ['1,20080101,I10', '1,20080102,I10'], 'id'],
  ['visit_id,dx1,dx2', ['1,I10,E11.9', '2,I10,'], 'visit_id'],
])('of the columns %s, with the rows %j, the patient is %s', async (header, rows, patient) => {
  expect((await init({ 'e.csv': [header, ...rows] })).source.tables[0].patient).toBe(patient);
});

test.each([
  [(name) => `mrn-${name}.csv`, 'mrn-*.csv'],
  [(name) => `${name}/dx.csv`, '*/dx.csv'],
])('files that are named after patients are not named in the draft', async (fileOf, path) => {
  const { source, text, unread } = await init({
    [fileOf('5550001')]: ['patient,dx', '1,25000'],
    [fileOf('5550002')]: ['patient,dx', '2,V5869'],
    [fileOf('Okafor')]: ['patient,dx', '3,4019'],
    'Okafor letter.txt': ['Dear,colleague', 'a,b'],
  });
  expect(source.tables).toMatchObject([{ path, codes: [{ system: 'ICD9CM' }] }]);
  expect(text).not.toMatch(/555|Okafor/);
  expect(unread).toEqual(['Okafor letter.txt']);
});

test('where no glob fits such files, the user is asked for one', async () => {
  const { text, choices } = await init({
    'Okafor.csv': ['patient,diagnosis', '1,I10'],
    'Lindqvist.csv': ['patient,diagnosis', '2,I10'],
    'Marsh.csv': ['patient,diagnosis,ward', '3,I10,A'],
  });
  expect(text).not.toMatch(/Okafor|Lindqvist|Marsh/);
  expect(choices).toBe(2);
});
