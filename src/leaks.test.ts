import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Random } from '@medvec/core';
import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import { addParquet, claimsOf } from '../packages/source-claims/src/claims.fixtures.js';
import { contentsOf, project } from './experiments.fixtures.js';

// Each data set below is simulated. One patient's rows come once for each cell, with the marker in that cell, and
// once more with it in all those that leave the row readable. That patient's files are named after it too.

const random = new Random('leaks');
const marker = `Aa${random.shuffle([...'qzxjkvw']).join('')}`;
/** The same patient's day of care and well-formed code, where no word would be read. */
const [markedDay, markedNumber] = ['1987-06-05', '7654321009'];
const marks = new RegExp([marker, markedDay, markedDay.replaceAll('-', ''), markedNumber].join('|'), 'i');

const others = Array.from({ length: 44 }, (_, patient) => `person${patient}`);
const day = '2020-01-15';
const icd9 = ['25000', '4019', '2724', '42731'];
const snomed = ['44054006', '38341003', '55822004', '49436004'];

/** The rows of everyone else, and of the marked patient. `row` is given the patient, the day and which of four codes. */
function rowsOf(row, ...special) {
  const ordinary = others.flatMap((id, patient) =>
    random.shuffle(patient % 2 === 0 ? [0, 1] : [2, 3]).map((code) => row(id, day, code)),
  );
  const own = row(marker, markedDay, 0);
  const marked = Object.keys(own).flatMap((cell) =>
    [marker, `${marker}${own[cell]}`].map((text) => ({ ...own, [cell]: text })),
  );
  // Enough of them that counting rows in place of patients would let them through.
  const repeated = special.flatMap((cells) => Array(12).fill({ ...own, ...cells }));
  // Many faulty cells would be the fault of the column, and stop the run.
  return { ordinary, marked: [...marked, ...repeated, ...Array(60).fill(own)] };
}

const csv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join('');

function table(name, row, ...special) {
  const { ordinary, marked } = rowsOf(row, ...special);
  return {
    [`${name}/all.csv`]: csv(ordinary),
    [`${name}/${marker}.csv`]: `${csv(marked)}${marker},ragged\n`,
  };
}

const inFolder = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`records/${name}`, text]));

function mimic(layout, code, start) {
  const stay = (subject_id) => ({ subject_id, hadm_id: `${subject_id}-stay`, comments: 'none' });
  const admission = (id, admittime) => ({ ...stay(id), admittime, dischtime: admittime });
  const files = {
    'admissions/all.csv': csv(others.map((id) => admission(id, day))),
    [`admissions/${marker}.csv`]: csv([admission(marker, markedDay)]),
    ...table('diagnoses_icd', (id, _, n) => ({ ...stay(id), [code]: icd9[n], icd_version: 9 })),
    ...table(
      'prescriptions',
      (id, date, n) => ({ ...stay(id), [start]: date, drug: `drug ${n}`, ndc: `0037803730${n}` }),
      { drug: marker },
    ),
    ...table(
      'labevents',
      (id, charttime, n) => ({ ...stay(id), charttime, storetime: charttime, itemid: 50910 + n, flag: '' }),
      { flag: marker },
    ),
  };
  return { files, source: { layout } };
}

function fhirResources({ id, date, system, code, display, status, flag, note }) {
  const about = {
    subject: { reference: `Patient/${id}` },
    encounter: { reference: `Encounter/${id}` },
    note: [{ text: note }],
  };
  const concept = { coding: [{ system, code, display }], text: note };
  const coded = (code) => [{ coding: [{ code }] }];
  return [
    {
      resourceType: 'Condition',
      ...about,
      recordedDate: date,
      code: concept,
      verificationStatus: coded(status)[0],
    },
    {
      resourceType: 'Observation',
      ...about,
      status,
      effectiveDateTime: date,
      code: concept,
      category: coded('laboratory'),
      interpretation: coded(flag),
    },
    { resourceType: 'Medication', id: `${id}-${code}`, code: concept },
    {
      resourceType: 'MedicationRequest',
      ...about,
      status,
      authoredOn: date,
      medicationReference: { reference: `Medication/${id}-${code}` },
    },
  ];
}

const dataSets = {
  'plain tables, a file a patient'() {
    const { ordinary, marked } = rowsOf(
      (id, date, n) => ({
        id,
        date,
        system: 'ICD9CM',
        code: icd9[n],
        name: '',
        flag: '',
        key: `Local|k${n}`,
        prefixed: `D_${n}`,
        status: 'final',
        note: 'none',
      }),
      { system: marker, key: `${marker}|k0`, prefixed: `D_${marker}` },
      { name: marker, flag: marker },
    );
    const files = Object.fromEntries(
      others.map((id) => [`${id}.csv`, csv(ordinary.filter((row) => row.id === id))]),
    );
    const [path, system] = ['records/*.csv', { column: 'system' }];
    const codes = [
      { system, columns: 'code', suffix: 'flag' },
      { system: { before: '|' }, columns: 'key' },
      { system: { prefixes: { D_: 'Prefixed' } }, columns: 'prefixed' },
    ];
    return {
      files: { ...files, [`${marker}.csv`]: `${csv(marked)}${marker},ragged\n` },
      source: {
        tables: [{ path, patient: 'id', date: 'date', where: [{ column: 'status', is: 'final' }], codes }],
        labels: [{ path, system, code: 'code', label: 'name' }],
      },
    };
  },
  synpuf() {
    const { ordinary, marked } = rowsOf((DESYNPUF_ID, date, n) => ({
      DESYNPUF_ID,
      CLM_ID: 'c',
      CLM_FROM_DT: date,
      CLM_THRU_DT: date,
      ICD9_DGNS_CD_1: icd9[n],
      ICD9_PRCDR_CD_1: '3606',
      HCPCS_CD_1: '99213',
      PRVDR_NUM: 'p',
    }));
    return {
      files: { 'Inpatient.csv': csv(ordinary), [`Inpatient_${marker}.csv`]: csv(marked) },
      source: { layout: 'synpuf' },
    };
  },
  'mimic-iii': () => mimic('mimic-iii', 'icd9_code', 'startdate'),
  'mimic-iv, with drugs by NDC'() {
    const { files, source } = mimic('mimic-iv', 'icd_code', 'starttime');
    return { files, source: { ...source, drugsBy: 'ndc' } };
  },
  omop() {
    const concept = (concept_id, vocabulary_id, concept_code, concept_name) => ({
      concept_id,
      vocabulary_id,
      concept_code,
      concept_name,
    });
    const files = {
      'concept.csv': csv([
        ...snomed.map((code, n) => concept(n + 1, 'SNOMED', code, `disease ${n}`)),
        concept(9, marker, marker, marker),
      ]),
      ...table(
        'condition_occurrence',
        (person_id, date, n) => ({
          person_id,
          condition_concept_id: n + 1,
          condition_start_date: date,
          condition_source_value: 'none',
        }),
        { condition_concept_id: 9 },
        { condition_concept_id: markedNumber },
      ),
    };
    return { files, source: { layout: 'omop' } };
  },
  meds() {
    const codes = [
      'DIAGNOSIS//ICD//9//',
      'MEDICATION//',
      'MEDICATION//Heparin//',
      'LAB//50910//',
      'SNOMED/',
      '',
    ].map((start) => start + marker);
    const { ordinary, marked } = rowsOf(
      (subject_id, time, n) => ({
        subject_id,
        time,
        code: n === 1 ? 'MEDICATION//START//Heparin' : `LAB//5091${n}//mg`,
        text_value: 'none',
      }),
      ...[...codes, `${marker}//1`].map((code) => ({ code })),
    );
    const select = (rows) =>
      `FROM (VALUES ${rows.map((row) => `('${Object.values(row).join("', '")}')`).join()}) AS rows(${Object.keys(rows[0]).join()})`;
    const parquet = {
      'data/all.parquet': select(ordinary),
      [`data/${marker}.parquet`]: select(marked),
      'metadata/codes.parquet': select(codes.map((code) => ({ code, description: marker }))),
    };
    return { files: { 'README.md': 'Simulated.' }, parquet, source: { layout: 'meds' } };
  },
  synthea: () => ({
    files: table(
      'conditions',
      (PATIENT, START, n) => ({
        START,
        PATIENT,
        ENCOUNTER: 'e',
        SYSTEM: 'SNOMED-CT',
        CODE: snomed[n],
        DESCRIPTION: '',
        REASON: 'none',
      }),
      { DESCRIPTION: marker },
      { CODE: markedNumber },
    ),
    source: { layout: 'synthea' },
  }),
  fhir() {
    const { ordinary, marked } = rowsOf(
      (id, date, n) => ({
        id,
        date,
        system: 'http://snomed.info/sct',
        code: snomed[n],
        display: '',
        status: 'final',
        flag: 'N',
        note: 'none',
      }),
      { display: marker, flag: marker },
      { system: `http://${marker}.example` },
      { code: markedNumber },
    );
    const lines = (rows) =>
      rows
        .flatMap(fhirResources)
        .map((resource) => `${JSON.stringify(resource)}\n`)
        .join('');
    const entry = marked.flatMap(fhirResources).map((resource) => ({ resource }));
    return {
      files: {
        'all.ndjson': lines(ordinary),
        [`${marker}.ndjson`]: lines(marked),
        [`${marker}/${marker}.json`]: JSON.stringify({ resourceType: 'Bundle', entry }),
      },
      source: { layout: 'fhir' },
    };
  },
};

/** Every name and text below a folder, hidden or packed. */
function storedIn(folder) {
  return Object.entries(contentsOf(folder)).map(([name, text]) => {
    const unpacked = text.startsWith('\x1f\x8b') ? gunzipSync(Buffer.from(text, 'latin1')).toString() : text;
    return [name, `${name}\n${unpacked}`];
  });
}

test.each(Object.keys(dataSets))('nothing that one patient has is stored: %s', async (name) => {
  const { files, parquet = {}, source } = dataSets[name]();
  const options = source.layout ? { ...source, path: 'records' } : source;
  const { folder, at } = project({
    ...inFolder(files),
    'experiment.yaml': {
      sources: { visits: { use: 'claims', ...options } },
      embeddings: { vectors: { source: 'visits', trainer: { use: 'affinity', dimensions: 2 } } },
    },
  });
  await addParquet(join(folder, 'records'), parquet);

  // With no floor the marks come through, so it is the floor that holds them back below.
  const unguarded = await claimsOf(folder, options);
  const events = await unguarded.events();
  expect(events.filter((event) => event.startsWith(`${marker} ${markedDay} `))).not.toEqual([]);
  const concepts = events.map((event) => event.split(' ').slice(2, 3));
  // SynPUF has only systems whose codes are checked, and no labels.
  if (name !== 'synpuf') expect(JSON.stringify([concepts, await unguarded.labels()])).toMatch(marks);

  const run = await runExperiment(at('experiment.yaml'), { out: at('run'), threads: 1 });
  await shareCounts(at('experiment.yaml'), { out: at('counts'), threads: 1 });
  expect(run.embeddings.vectors.concepts).toBeGreaterThanOrEqual(4);
  const stored = [...storedIn(at('run')), ...storedIn(at('counts'))];
  expect(stored.map(([name]) => name)).toEqual(
    expect.arrayContaining(['report.html', 'experiment.resolved.yaml']),
  );
  const leaks = stored.flatMap(([name, text]) => {
    const { index } = marks.exec(text) ?? {};
    return index === undefined ? [] : `${name}: ${text.slice(Math.max(0, index - 60), index + 60)}`;
  });
  expect(leaks).toEqual([]);
  // Nor does what is passed on tell where the records lie.
  const passedOn = [...stored.filter(([name]) => name === 'report.html'), ...storedIn(at('counts'))];
  expect(passedOn.filter(([, text]) => text.includes(basename(folder))).map(([name]) => name)).toEqual([]);
});
