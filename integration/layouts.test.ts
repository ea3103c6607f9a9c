import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { claimsOf } from '../packages/source-claims/src/claims.fixtures.js';
import { data } from './data.js';

// Each sample's events are listed here by other means than the reader's, as [patient, date, code].

function linesOf(...path) {
  const bytes = readFileSync(data('events', ...path));
  return (path.at(-1).endsWith('.gz') ? gunzipSync(bytes) : bytes).toString().trim().split(/\r?\n/);
}

function csv(...path) {
  const cellsOf = (line) =>
    [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
      ([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain,
    );
  const [header, ...rows] = linesOf(...path).map(cellsOf);
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

function mimic(folder, name, list) {
  const admitted = new Map(csv(folder, name('admissions')).map((row) => [row.hadm_id, row.admittime]));
  return Object.entries(list).flatMap(([table, event]) =>
    csv(folder, name(table)).map((row) => [row.subject_id, ...event(row, admitted.get(row.hadm_id))]),
  );
}
const drugName = (row) => row.drug.trim().replace(/ +/g, ' ');

/** Every status in the sample by which a drug was given. */
const given = [
  ...[
    'Administered',
    'Delayed Administered',
    'Partial Administered',
    'Administered Bolus from IV Drip',
    'UNK',
    '',
  ],
  ...[
    'Flushed',
    'Delayed Flushed',
    'Confirmed',
    'Delayed Confirmed',
    'Started',
    'Delayed Started',
    'Restarted',
    'Read',
  ],
  ...[
    'Assessed',
    'Delayed Assessed',
    'Applied',
    'Removed Existing / Applied New',
    'Infusion Reconciliation',
    'Rate Change',
  ],
];

function medsCode(code) {
  const [first, second, third, fourth] = code.split('//');
  if (first === 'MEDICATION') {
    const drug = second === 'START' ? third : second;
    const isGiven =
      second === 'START' || (second !== 'STOP' && given.includes(third.replace(' in Other Location', '')));
    return isGiven && drug !== 'UNK' ? [drugName({ drug })] : [];
  }
  if (first === 'INFUSION_END' || second === 'END') return [];
  if (first === 'DRG') return [`${second}//${third}`];
  if (['LAB', 'HCPCS', 'INFUSION_START'].includes(first)) return [second];
  return [{ ICD: fourth, START: third }[second] ?? code];
}

const samples = {
  synpuf: [
    'synpuf-500',
    (folder) =>
      readdirSync(data('events', folder))
        .filter((file) => !file.includes('Beneficiary'))
        .flatMap((file) => csv(folder, file))
        .flatMap((row) =>
          Object.keys(row)
            .filter((column) =>
              /^((LINE_)?ICD9_DGNS_CD_\d+|ICD9_PRCDR_CD_1|HCPCS_CD_\d+|PROD_SRVC_ID)$/.test(column),
            )
            // The sample's values that are no codes.
            .filter(
              (column) =>
                !['OTHER', 'XX000', ''].includes(row[column]) &&
                !(column.startsWith('HCPCS') && row[column].length < 5),
            )
            .map((column) => [row.DESYNPUF_ID, row.CLM_FROM_DT ?? row.SRVC_DT, row[column]]),
        ),
  ],
  'mimic-iii': [
    'mimic-iii-demo',
    (folder) =>
      mimic(folder, (table) => `${table.toUpperCase()}.csv.gz`, {
        diagnoses_icd: (row, admitted) => [admitted, row.icd9_code],
        procedures_icd: (row, admitted) => [admitted, row.icd9_code],
        prescriptions: (row) => [row.startdate, drugName(row)],
      }),
  ],
  'mimic-iv': [
    'mimic-iv-demo',
    (folder) =>
      mimic(folder, (table) => `hosp/${table}.csv.gz`, {
        diagnoses_icd: (row, admitted) => [admitted, row.icd_code],
        procedures_icd: (row) => [row.chartdate, row.icd_code],
        prescriptions: (row) => [row.starttime, drugName(row)],
        labevents: (row) => [row.charttime, row.flag ? `${row.itemid}/${row.flag}` : row.itemid],
      }),
  ],
  omop: [
    'omop-synthea27nj',
    (folder) =>
      ['CONDITION_OCCURRENCE', 'PROCEDURE_OCCURRENCE', 'DRUG_EXPOSURE', 'MEASUREMENT']
        .flatMap((table) => csv(folder, `${table}.csv`).map(Object.values))
        .map(([, person, concept, date]) => [person, date, concept])
        .filter(([, , concept]) => concept !== '0'),
  ],
  meds: [
    'meds-mimic-iv-demo',
    async (folder) => {
      const connection = await (await DuckDBInstance.create()).connect();
      const result = await connection.runAndReadAll(
        "SELECT DISTINCT subject_id::TEXT, time::DATE::TEXT, code FROM read_parquet($1) WHERE code <> 'MEDS_BIRTH' AND time NOT NULL",
        [data('events', folder, '*.parquet')],
      );
      return result
        .getRows()
        .flatMap(([patient, date, code]) => medsCode(code).map((own) => [patient, date, own]));
    },
  ],
  synthea: [
    'synthea-csv',
    (folder) =>
      ['conditions', 'procedures', 'medications', 'observations']
        .flatMap((table) => csv(folder, `${table}.csv`))
        .filter(({ CATEGORY = 'laboratory' }) => CATEGORY === 'laboratory')
        .map((row) => [row.PATIENT, row.START ?? row.DATE, row.CODE]),
  ],
  fhir: [
    'synthea-fhir-bulk',
    (folder) =>
      ['Condition', 'Procedure', 'MedicationRequest', 'Immunization']
        .flatMap((type) => linesOf(folder, `${type}.000.ndjson`).map((line) => JSON.parse(line)))
        .map((resource) => [
          (resource.subject ?? resource.patient).reference.replace('Patient/', ''),
          resource.recordedDate ??
            resource.performedPeriod?.start ??
            resource.authoredOn ??
            resource.occurrenceDateTime,
          (resource.code ?? resource.medicationCodeableConcept ?? resource.vaccineCode).coding[0].code,
        ]),
  ],
};

/** Each sample's people, as [patient, year of birth, sex]. */
const people = {
  synpuf: (folder) =>
    csv(folder, 'DE1_0_2008_Beneficiary_Summary_File_Sample_TestB.csv').map((row) => [
      row.DESYNPUF_ID,
      row.BENE_BIRTH_DT,
      ' mf'[row.BENE_SEX_IDENT_CD],
    ]),
  'mimic-iii': (folder) =>
    csv(folder, 'PATIENTS.csv.gz').map(({ subject_id, dob, gender }) => [
      subject_id,
      parseInt(dob) + (dob < '2' ? 209 : 0),
      gender,
    ]),
  'mimic-iv': (folder) =>
    csv(folder, 'hosp', 'patients.csv.gz').map((row) => [
      row.subject_id,
      row.anchor_year - row.anchor_age,
      row.gender,
    ]),
  meds: () => people['mimic-iv']('mimic-iv-demo'),
  omop: (folder) =>
    csv(folder, 'PERSON.csv').map((row) => [row.person_id, row.year_of_birth, row.gender_source_value]),
  synthea: (folder) => csv(folder, 'patients.csv').map((row) => [row.Id, row.BIRTHDATE, row.GENDER]),
  fhir: (folder) =>
    linesOf(folder, 'Patient.000.ndjson')
      .map((line) => JSON.parse(line))
      .map(({ id, birthDate, gender }) => [id, birthDate, gender]),
};
const person = (patient, birth, sex) => `${patient} ${String(birth).slice(0, 4)} ${sex[0].toLowerCase()}`;

/** Without the system, dots and letter case, which the files do not all have. */
const plain = (patient, date, code) =>
  `${patient} ${date.replaceAll('-', '').slice(0, 8)} ${code.replaceAll('.', '').toLowerCase()}`;

test.each(Object.keys(samples))(
  'the layout %s gives just the events and people that are in its sample',
  async (layout) => {
    const [path, list] = samples[layout];
    const expected = new Set((await list(path)).filter(([, date]) => date).map((event) => plain(...event)));
    const claims = await claimsOf(data('events'), { layout, path });
    const events = await claims.events();
    const read = new Set(
      events.map((event) => plain(.../^(\S+) (\S+) [^:]+:(.*?)(?: known \S+)?$/.exec(event).slice(1))),
    );
    expect(expected.size).toBeGreaterThan(1_000);
    expect([...expected].filter((event) => !read.has(event)).slice(0, 5)).toEqual([]);
    expect([...read].filter((event) => !expected.has(event)).slice(0, 5)).toEqual([]);

    const persons = [];
    for await (const { patient, birthYear, sex } of claims.source.people())
      persons.push(person(patient, birthYear, sex));
    expect(persons.sort()).toEqual(
      people[layout](path)
        .map((row) => person(...row))
        .sort(),
    );
  },
);
