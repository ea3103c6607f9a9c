import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { addParquet, claimsOf, folderOf } from '../claims.fixtures.js';

const read = (layout, files, more = {}) => claimsOf(files, { layout, path: '.', ...more });

test("SynPUF's later procedure columns, which hold diagnoses, are not read", async () => {
  const claims = await read('synpuf', {
    'DE1_0_2008_to_2010_Inpatient_Claims_Sample_1.csv': [
      'DESYNPUF_ID,CLM_FROM_DT,CLM_THRU_DT,ICD9_DGNS_CD_1,ICD9_PRCDR_CD_1,ICD9_PRCDR_CD_2,HCPCS_CD_1',
      'A,20080130,20080202,41401,3606,4019,',
    ],
  });
  expect(await claims.events()).toEqual([
    'A 2008-01-30 ICD9CM:414.01 known 2008-02-02',
    'A 2008-01-30 ICD9Proc:36.06 known 2008-02-02',
  ]);
});

describe('MIMIC', () => {
  const admissions = [
    'SUBJECT_ID,HADM_ID,ADMITTIME,DISCHTIME',
    '1,10,2150-01-30 22:00:00,2150-02-03 10:00:00',
  ];
  const third = {
    'ADMISSIONS.csv': admissions,
    'DIAGNOSES_ICD.csv': ['SUBJECT_ID,HADM_ID,ICD9_CODE', '1,10,"0389"'],
    'CPTEVENTS.csv': ['SUBJECT_ID,HADM_ID,CHARTDATE,CPT_CD', '1,10,,99232', '1,10,2150-02-01 00:00:00,94003'],
    'PRESCRIPTIONS.csv': [
      'SUBJECT_ID,HADM_ID,STARTDATE,DRUG,NDC',
      '1,10,2150-02-01,HEParin  Sodium,00641040025',
      '1,10,2150-02-01,Heparin Sodium,0',
    ],
    'LABEVENTS.csv': ['SUBJECT_ID,HADM_ID,ITEMID,CHARTTIME,FLAG', '1,,50912,2150-01-02 08:00:00,abnormal'],
    'D_LABITEMS.csv': ['ITEMID,LABEL,FLUID,LOINC_CODE', '50912,Creatinine,Blood,2160-0'],
  };

  test('III dates what is billed at admission, and knows it at discharge', async () => {
    const claims = await read('mimic-iii', third);
    expect(await claims.events()).toEqual([
      '1 2150-01-02 MIMICLab:50912/abnormal',
      '1 2150-01-30 CPT4:99232 known 2150-02-03',
      '1 2150-01-30 ICD9CM:038.9 known 2150-02-03',
      '1 2150-02-01 CPT4:94003 known 2150-02-03',
      '1 2150-02-01 Drug:heparin sodium',
    ]);
    expect(await claims.labels()).toEqual({ 'MIMICLab:50912/abnormal': 'Creatinine, Blood (abnormal)' });
  });

  test('`include`, `drugsBy` and `interval: encounter` shape the tables, which then stand alone', async () => {
    const folder = folderOf(third);
    const { options } = await read('mimic-iii', folder, {
      include: ['diagnoses', 'drugs'],
      drugsBy: 'ndc',
      interval: 'encounter',
    });
    expect(Object.keys(options).sort()).toEqual(['interval', 'labels', 'minPatients', 'tables']);
    const again = await claimsOf(folder, options);
    expect(again.options).toEqual(options);
    expect(await again.bags()).toEqual(['ICD9CM:038.9 NDC:00641040025']);
  });

  test('IV is found in core/ and hosp/, and a file that is also there unpacked is read once', async () => {
    const services = 'subject_id,hadm_id,chartdate,hcpcs_cd\n1,10,2150-02-01,G0378\n';
    const claims = await read('mimic-iv', {
      'core/admissions.csv': admissions,
      'hosp/hcpcsevents.csv': services,
      'hosp/hcpcsevents.csv.gz': gzipSync(services),
      'hosp/d_hcpcs.csv': [
        'code,category,long_description,short_description',
        'G0378,,,Observation per hour',
      ],
      'hosp/labevents.csv': [
        'subject_id,itemid,charttime,storetime,flag',
        '1,50912,2150-01-30 23:50:00,2150-01-31 01:00:00,',
      ],
    });
    expect(await claims.events()).toEqual([
      '1 2150-01-30 MIMICLab:50912 known 2150-01-31',
      '1 2150-02-01 HCPCS:G0378 known 2150-02-03',
    ]);
    expect((await claims.source.report()).tables[0].rows).toBe(1);
    expect(await claims.labels()).toEqual({ 'HCPCS:G0378': 'Observation per hour' });
  });

  test.each([
    ['mimic-iii', { 'DIAGNOSES_ICD.csv': third['DIAGNOSES_ICD.csv'] }, {}, /takes its dates from admissions/],
    [
      'mimic-iii',
      { 'LABEVENTS.csv': third['LABEVENTS.csv'] },
      { include: ['drugs'] },
      /no table of drugs \(prescriptions\)/,
    ],
    ['omop', third, {}, /no events of OMOP CDM 5. Expected CONDITION_OCCURRENCE/],
  ])('%s says what is missing', async (layout, files, more, message) => {
    await expect(read(layout, files, more)).rejects.toThrow(message);
  });
});

describe('OMOP', () => {
  const conditions = 'person_id,condition_concept_id,condition_start_date';
  const files = {
    'cdm.condition_occurrence_1.csv': [conditions, '1,201826,2020-01-01', '1,0,2020-01-01'],
    'cdm.condition_occurrence_2.csv': [conditions, '1,2000000001,2020-01-02'],
    'drug_exposure/year=2020/part-00000.csv': [
      'person_id,drug_concept_id,drug_exposure_start_date',
      '1,1503297,2020-01-03',
    ],
  };

  test('gives concept ids, from shards too, and 0 is none', async () => {
    expect(await (await read('omop', files)).bags()).toEqual(['OMOP:1503297 OMOP:2000000001 OMOP:201826']);
  });

  test('gives codes and names where CONCEPT has them', async () => {
    const concepts = [
      'concept_id\tconcept_name\tvocabulary_id\tconcept_code',
      '0\tNo matching concept\tNone\tNo matching concept',
      '5\t"Unclosed 2 inch\tSNOMED\t38341003',
      '201826\tType 2 diabetes mellitus\tSNOMED\t44054006',
      '1503297\tmetformin\tRxNorm\t6809',
    ];
    const claims = await read('omop', {
      ...files,
      'vocabulary/CONCEPT.csv': concepts,
      'vocabulary/CONCEPT_CLASS.csv': ['a,b'],
    });
    expect(await claims.bags()).toEqual(['OMOP:2000000001 RxNorm:6809 SNOMED:44054006']);
    expect(await claims.labels()).toEqual({
      'RxNorm:6809': 'metformin',
      'SNOMED:44054006': 'Type 2 diabetes mellitus',
    });
    expect((await claims.source.report()).tables[0].leftOut).toEqual({
      'filtered out': 1,
    });
  });
});

test('MEDS is read from the shards in data/, and not from the tasks or metadata beside it', async () => {
  const shard = (id, time, codes) =>
    `SELECT ${id}::BIGINT AS subject_id, ${time}::TIMESTAMP AS time, unnest(${codes}) AS code`;
  const folder = await addParquet(folderOf({}), {
    'data/train/0.parquet': shard(
      1,
      "'2020-01-01 10:00'",
      "['DIAGNOSIS//ICD//10//E119', 'LOINC/4548-4', 'HR', 'MEDS_BIRTH']",
    ),
    'data/held_out/0.parquet': shard(2, 'NULL', "['GENDER//F']"),
    'metadata/codes.parquet': "SELECT 'HR' AS code, 'Heart rate' AS description",
    'metadata/subject_splits.parquet': "SELECT 1 AS subject_id, 'train' AS split",
    'tasks/death/0.parquet': 'SELECT 1 AS subject_id, true AS boolean_value',
  });
  const all = await read('meds', folder);
  expect(await all.bags()).toEqual(['ICD10CM:E11.9 LOINC:4548-4 MEDS:HR']);
  expect(await all.labels()).toEqual({ 'MEDS:HR': 'Heart rate' });
  expect(await (await read('meds', folder, { include: ['labs'] })).events()).toEqual([
    '1 2020-01-01 LOINC:4548-4',
  ]);
});

test("Synthea's columns are followed from version to version", async () => {
  const claims = await read('synthea', {
    'csv/conditions.csv': [
      'START,STOP,PATIENT,ENCOUNTER,SYSTEM,CODE,DESCRIPTION',
      '2020-01-01,,p,e,SNOMED-CT,44054006,Diabetes',
      '2020-01-01,,p,e,http://snomed.info/sct,38341003,Hypertension',
    ],
    'csv/procedures.csv': [
      'DATE,PATIENT,ENCOUNTER,CODE,DESCRIPTION',
      '2020-01-02T10:00:00Z,p,e,73761001,Colonoscopy',
    ],
    'csv/immunizations.csv': ['DATE,PATIENT,ENCOUNTER,CODE,DESCRIPTION', '2020-01-02T10:00:00Z,p,e,08,Hep B'],
    'csv/observations.csv': [
      'DATE,PATIENT,ENCOUNTER,CODE,DESCRIPTION',
      '2020-01-03,p,e,4548-4,HbA1c',
      '2020-01-03,p,,QALY,QALY',
    ],
  });
  expect(await claims.bags()).toEqual([
    'CVX:08 LOINC:4548-4 SNOMED:38341003 SNOMED:44054006 SNOMED:73761001',
  ]);
  expect(claims.log.warn).toEqual([]);
});

describe("a layout's files", () => {
  const rows = (code) => ['START,PATIENT,CODE,DESCRIPTION', `2020-01-01,p,${code},`];
  const conditions = { 'conditions.csv': rows('44054006') };

  test('are found at any depth and under a title, and only their folder and table are named', async () => {
    const folder = folderOf({
      'a/b/c/d/conditions/mrn-5550001.csv': rows('44054006'),
      'conditions (1).csv': rows('38341003'),
      'conditions_2.csv': '',
      'procedures_part2.csv': [
        'Exported today',
        'DATE,PATIENT,CODE,DESCRIPTION',
        '2020-01-01,p,73761001,',
        ',p,73761001,',
      ],
    });
    const claims = await read('synthea', folder);
    expect(await claims.bags()).toEqual(['SNOMED:38341003 SNOMED:44054006 SNOMED:73761001']);
    expect(JSON.stringify(claims.options)).not.toContain('.csv');
    expect((await claims.source.report()).tables.map(({ path }) => path)).toEqual([
      `${folder} (conditions)`,
      `${folder} (procedures)`,
    ]);
    expect(claims.log.warn).toEqual([expect.stringContaining(`${folder} (procedures): `)]);
  });

  test.each([
    ['medications.csv', '', /medications.csv is empty/],
    ['medications.csv.zip', 'PK', /medications.csv.zip cannot be read. Unpack it/],
    ['conditions_2.sas7bdat', 'SAS', /conditions_2.sas7bdat cannot be read/],
    ['medications final.csv', rows('6809'), /not read as the table medications/],
  ])('are not passed over, as %s', async (name, content, message) => {
    await expect(read('synthea', { ...conditions, [name]: content })).rejects.toThrow(message);
  });

  test('may lie beside their archive, or beside an unusable table that is not included', async () => {
    const files = { ...conditions, 'conditions.zip': 'PK', 'medications.zip': 'PK' };
    const claims = await read('synthea', files, { include: ['diagnoses'] });
    expect(await claims.events()).toEqual(['p 2020-01-01 SNOMED:44054006']);
  });
});
