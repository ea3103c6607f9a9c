import { expect, test } from 'vitest';
import { addParquet, claimsOf, folderOf } from '../claims.fixtures.js';

async function read(codes, { patient = 'subject_id', metadata = undefined, ...options } = {}) {
  const listed = codes.map((code) => `'${code}'`).join(', ');
  const folder = await addParquet(folderOf({}), {
    'data/0.parquet': `SELECT 1 AS ${patient}, TIMESTAMP '2020-01-01 10:00' AS time, unnest([${listed}]) AS code`,
    ...(metadata && { 'metadata/codes.parquet': metadata }),
  });
  const claims = await claimsOf(folder, { layout: 'meds', path: '.', ...options });
  const [keys] = await claims.corpus();
  return { ...claims, keys: keys.toSorted(), leftOut: (await claims.source.report()).tables[0].leftOut };
}

test('a drug is one concept whatever its status, and none where it was not given', async () => {
  const notGiven = [
    ...[
      'Not Given',
      'Not Given per Sliding Scale//00002831501',
      'Hold Dose',
      'Stopped - Unscheduled',
      'Delayed Stopped',
      'Delayed ',
      'Removed',
      'Infusion Reconciliation Not Done',
    ].map((status) => `MEDICATION//Insulin//${status}`),
    ...['STOP//Insulin', 'STOPPED//Insulin', 'END//Insulin//UNK', 'START//UNK', 'UNK//Confirmed'].map(
      (rest) => `MEDICATION//${rest}`,
    ),
  ];
  const { keys, leftOut } = await read([
    'MEDICATION//Heparin//Administered',
    'MEDICATION//START//Heparin',
    'MEDICATION//STARTED//HEPARIN',
    'MEDICATION//Heparin //Delayed Administered//00641040025',
    'MEDICATION//Nicotine Patch 7 mg/24 hr//Removed Existing / Applied New',
    ...notGiven,
  ]);
  expect(keys).toEqual(['Medication:heparin', 'Medication:nicotine patch 7 mg/24 hr']);
  expect(leftOut).toEqual({ 'filtered out': notGiven.length });
});

test('units, stages and the versions of a converter split no concept, and charting is no lab', async () => {
  const codes = [
    ...[
      'LAB//50912//mg/dL',
      'LAB//50912//UNK',
      'LAB//RESULT//50912//mg/dL',
      'LAB//SPECIMEN_COLLECTED//50912',
      'MIMIC_IV_LABITEM/50912',
    ],
    ...[
      'LAB//220045//bpm',
      'ICU_CHART//220045//bpm',
      'DIAGNOSIS//ICD//9//4019',
      'DIAGNOSIS//ICD//9CM//4019',
      'ICD9CM/401.9',
    ],
    ...[
      'PROCEDURE//START//225459',
      'PROCEDURE//END//225459',
      'INFUSION_START//225158',
      'INFUSION_END//225158',
    ],
  ];
  expect((await read(codes, { patient: 'patient_id' })).keys).toEqual([
    'Chart:220045',
    'ICD9CM:401.9',
    'Infusion:225158',
    'Lab:50912',
    'Procedure:225459',
  ]);
  expect((await read(codes, { include: ['labs', 'diagnoses'] })).keys).toEqual(['ICD9CM:401.9', 'Lab:50912']);
});

test("OMOP_MEDS's concept ids are not taken for codes", async () => {
  const drug = ['RxNorm//1503297//start', 'RxNorm//1503297//end', 'OMOP_drug_exposure//UNK//start'];
  const metadata = "SELECT 'RxNorm//1503297' AS code, 1503297 AS concept_id, 'metformin' AS description";
  const withCodes = await read([...drug, 'SNOMED//44054006//start', 'LOINC//4548-4', 'HCPCS//J1100'], {
    metadata,
  });
  expect(withCodes.keys).toEqual(['HCPCS:J1100', 'LOINC:4548-4', 'OMOP:1503297', 'SNOMED:44054006']);
  expect(await withCodes.labels()).toEqual({ 'OMOP:1503297': 'metformin' });
  const withIds = await read([...drug, 'SNOMED//201826//start', 'LOINC//3004410']);
  expect(withIds.keys).toEqual(['OMOP:1503297', 'OMOP:201826', 'OMOP:3004410']);
});
