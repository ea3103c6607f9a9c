import { expect, test } from 'vitest';
import { addParquet, claimsOf, folderOf, long } from '../claims.fixtures.js';

const iso = (day) => new Date(day * 86_400_000).toISOString().slice(0, 10);

async function peopleOf(files, options) {
  const { source } = await claimsOf(files, options);
  const people = {};
  for await (const { patient, birthYear, sex, enrolment, deathDay } of source.people()) {
    const periods = enrolment?.map(({ first, last }) => `${iso(first)}..${iso(last)}`).sort();
    const facts = [
      birthYear,
      sex,
      periods && `[${periods}]`,
      deathDay !== undefined && `died ${iso(deathDay)}`,
    ];
    people[patient] = facts.filter(Boolean).join(' ');
  }
  return people;
}

const layout = (name) => ({ layout: name, path: '.' });
const conditions = [
  'person_id,condition_concept_id,condition_start_date',
  '1,11,2020-01-05',
  '2,12,2020-03-09',
];

test("OMOP's PERSON, OBSERVATION_PERIOD and DEATH", async () => {
  const files = {
    'CONDITION_OCCURRENCE.csv': conditions,
    'PERSON.csv': ['PERSON_ID,GENDER_CONCEPT_ID,YEAR_OF_BIRTH', '1.0,8532.0,1950.0', '2,8507,1961', '3,0,'],
    'OBSERVATION_PERIOD.csv': [
      'person_id,observation_period_start_date,observation_period_end_date',
      '1,2015-01-01,2016-06-30',
      '1,2019-01-01,2021-12-31',
      '2,2020-01-01,9999-12-31',
    ],
    'DEATH.csv': ['person_id,death_date', '1,2021-12-31'],
  };
  expect(await peopleOf(files, layout('omop'))).toEqual({
    1: '1950 female [2015-01-01..2016-06-30,2019-01-01..2021-12-31] died 2021-12-31',
    2: '1961 male [2020-01-01..2020-03-09]',
  });
});

test('a layout gives what its export has the columns for, and has no people without their table', async () => {
  const events = { 'CONDITION_OCCURRENCE.csv': conditions };
  const files = { ...events, 'PERSON.csv': ['person_id,year_of_birth', '1,1950'] };
  expect(await peopleOf(files, layout('omop'))).toEqual({ 1: '1950' });
  expect((await claimsOf(events, layout('omop'))).source.people).toBeUndefined();
});

test("MIMIC's shifted years, and an age over 89 as 91", async () => {
  const drugs = (date) => [`subject_id,${date},drug`, '1,2150-01-01,aspirin'];
  const iv = ['subject_id,gender,anchor_age,anchor_year,dod', '1,F,72,2150,2153-09-02'];
  expect(
    await peopleOf({ 'prescriptions.csv': drugs('starttime'), 'patients.csv': iv }, layout('mimic-iv')),
  ).toEqual({
    1: '2078 female died 2153-09-02',
  });
  const iii = ['SUBJECT_ID,GENDER,DOB,DOD', '1,M,1850-01-01 00:00:00,', '2,F,2094-03-05 00:00:00,'];
  expect(
    await peopleOf({ 'PRESCRIPTIONS.csv': drugs('startdate'), 'PATIENTS.csv': iii }, layout('mimic-iii')),
  ).toEqual({
    1: '2059 male',
    2: '2094 female',
  });
});

test("SynPUF's years count only when covered throughout, or until death", async () => {
  const header =
    'DESYNPUF_ID,BENE_BIRTH_DT,BENE_DEATH_DT,BENE_SEX_IDENT_CD,BENE_HI_CVRAGE_TOT_MONS,BENE_SMI_CVRAGE_TOT_MONS';
  const files = {
    'DE1_0_2008_to_2010_Prescription_Drug_Events_Sample_1.csv': [
      'DESYNPUF_ID,SRVC_DT,PROD_SRVC_ID',
      'A,20080105,00002322730',
    ],
    'DE1_0_2008_Beneficiary_Summary_File_Sample_1.csv': [header, 'A,19230501,,1,12,12', 'B,19430101,,2,12,5'],
    'DE1_0_2009_Beneficiary_Summary_File_Sample_1.csv': [
      header,
      'A,19230501,20090401,1,4,4',
      'B,19430101,,2,0,0',
    ],
  };
  expect(await peopleOf(files, layout('synpuf'))).toEqual({
    A: '1923 male [2008-01-01..2008-12-31,2009-01-01..2009-04-01] died 2009-04-01',
    B: '1943 female []',
  });
});

test.each([
  ['START_YEAR,END_YEAR', '2010,2012'],
  ['START_DATE,END_DATE', '2010-01-01T09:00:00Z,2012-12-31T09:00:00Z'],
])("Synthea's patients, and payers by %s", async (columns, period) => {
  const files = {
    'conditions.csv': ['START,PATIENT,CODE,DESCRIPTION', '2011-01-01,a,44054006,Diabetes'],
    'patients.csv': ['Id,BIRTHDATE,DEATHDATE,GENDER', 'a,1980-10-06,,F'],
    'payer_transitions.csv': [`PATIENT,${columns}`, `a,${period}`],
  };
  expect(await peopleOf(files, layout('synthea'))).toEqual({ a: '1980 female [2010-01-01..2012-12-31]' });
});

test("MEDS's birth, death and sex are among its events", async () => {
  const folder = await addParquet(folderOf({}), {
    'data/0.parquet': `SELECT a AS subject_id, b::TIMESTAMP AS time, c AS code FROM (VALUES
      (1, NULL, 'GENDER//F'), (1, '2030-01-01', 'MEDS_BIRTH'), (1, '2111-11-15 17:20:00', 'MEDS_DEATH'),
      (1, '2100-01-01', 'LAB//1'), (2, '1970-05-01', 'Gender/M'), (3, NULL, 'SEX//UNK')) AS t(a, b, c)`,
  });
  expect(await peopleOf(folder, layout('meds'))).toEqual({ 1: '2030 female died 2111-11-15', 2: 'male' });
});

test("FHIR's Patients, and the Coverages that were in force", async () => {
  const coverage = (status, period) => ({
    resourceType: 'Coverage',
    status,
    period,
    beneficiary: { reference: 'Patient/a' },
  });
  const files = {
    'all.ndjson': [
      {
        resourceType: 'Patient',
        id: 'a',
        gender: 'female',
        birthDate: '1927',
        deceasedDateTime: '2021-05-09T20:35:22-04:00',
      },
      { resourceType: 'Patient', id: 'b', gender: 'unknown', birthDate: '1990-02' },
      coverage('active', { start: '2019-02' }),
      coverage('cancelled', { start: '2015-01-01', end: '2016-02' }),
      coverage('entered-in-error', { start: '2000-01-01', end: '2001-01-01' }),
      {
        resourceType: 'Condition',
        subject: { reference: 'Patient/a' },
        recordedDate: '2020-01-05',
        code: { coding: [{ system: 'http://snomed.info/sct', code: '44054006' }] },
      },
    ],
  };
  expect(await peopleOf(files, layout('fhir'))).toEqual({
    a: '1927 female [2015-01-01..2016-02-29,2019-02-01..2020-01-05] died 2021-05-09',
    b: '1990',
  });
});

test("a user's own table: rows that disagree say nothing, and an unknown spelling of sex is an error", async () => {
  const options = { tables: [long()], people: [{ path: 'p.csv', patient: 'id', birth: 'born', sex: 'sex' }] };
  const filesWith = (...rows) => ({
    'e.csv': ['id,day,code', '1,2020-01-01,a'],
    'p.csv': ['id,born,sex', ...rows],
  });
  expect(await peopleOf(filesWith('1,31/01/1950,f', '1,31/01/1950,M', '2,NA, Male '), options)).toEqual({
    1: '1950',
    2: 'male',
  });
  await expect(peopleOf(filesWith('1,1950,2'), options)).rejects.toThrow('has the sex "2"');
});
