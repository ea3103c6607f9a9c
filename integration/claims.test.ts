import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { initExperiment, runExperiment } from 'medvec';
import { describe, expect, test } from 'vitest';
import { claimsOf, folderOf, long } from '../packages/source-claims/src/claims.fixtures.js';
import { data } from './data.js';

const events = data('events');
const summaryOf = async (options) => (await claimsOf(events, options)).source.summary();

describe('the counts that numpy gives', () => {
  const nhds = {
    path: 'nhds-2010/nhds2010.csv.gz',
    patient: 'id',
    codes: [
      { system: 'ICD9CM', columns: 'dx??' },
      { system: 'ICD9Proc', columns: 'pc??' },
    ],
  };

  test.each([
    [5, { bags: 151_497, concepts: 6_348, mentions: 1_315_905 }],
    [11, { bags: 151_410, concepts: 4_716, mentions: 1_304_424 }],
  ])('NHDS at minPatients %i', async (minPatients, expected) => {
    expect(await summaryOf({ minPatients, tables: [nhds] })).toMatchObject(expected);
  });

  test('NAMCS', async () => {
    const codes = [
      { system: 'ICD9CM', columns: 'DIAG?' },
      { system: 'Multum', columns: 'DRUGID?' },
    ];
    const claims = await claimsOf(events, {
      minPatients: 5,
      tables: [{ path: 'namcs-2006-2010/namcs*.csv.gz', patient: 'VISIT_ID', codes }],
    });
    expect(await claims.source.summary()).toMatchObject({
      bags: 153_086,
      concepts: 4_324,
      mentions: 629_196,
    });
    const together = (await claims.corpus()).filter(
      (bag) => bag.includes('ICD9CM:250.00') && bag.includes('Multum:d03807'),
    );
    expect(together).toHaveLength(1_983);
  });

  test("SynPUF's inpatient diagnoses by month, as a table and as a layout", async () => {
    const path = 'synpuf-500/*Inpatient*';
    const table = {
      path,
      patient: 'DESYNPUF_ID',
      date: 'CLM_FROM_DT',
      codes: [{ system: 'ICD9CM', columns: 'ICD9_DGNS_CD_*' }],
    };
    const expected = { patients: 155, bags: 240, concepts: 654, mentions: 2_112 };
    expect(await summaryOf({ tables: [table] })).toEqual(expected);
    expect(await summaryOf({ layout: 'synpuf', path, include: ['diagnoses'] })).toEqual(expected);
  });

  test("MIMIC-IV's diagnoses by month", async () => {
    expect(await summaryOf({ layout: 'mimic-iv', path: 'mimic-iv-demo', include: ['diagnoses'] })).toEqual({
      patients: 100,
      bags: 252,
      concepts: 1_474,
      mentions: 4_318,
    });
  });
});

test("the GEMs join MIMIC-IV's two revisions of ICD", async () => {
  const gems = data('ontologies', 'gems', 'icd9toicd10cmgem.csv');
  const recode = [{ gems, from: { system: 'ICD9CM' }, to: { system: 'ICD10CM' } }];
  const [before, after] = [
    await claimsOf(events, { layout: 'mimic-iv', path: 'mimic-iv-demo', include: ['diagnoses'] }),
    await claimsOf(events, { layout: 'mimic-iv', path: 'mimic-iv-demo', include: ['diagnoses'], recode }),
  ];
  const bagsWith = async (claims, ...keys) =>
    (await claims.corpus()).filter((bag) => keys.some((key) => bag.includes(key))).length;
  expect(await bagsWith(after, 'ICD10CM:E78.5')).toBe(
    await bagsWith(before, 'ICD9CM:272.4', 'ICD10CM:E78.5'),
  );

  // Haemorrhage after a procedure stays, since each of its targets names an organ. Few mentions are like it.
  const { keys, counts } = (await after.source.corpus()).vocabulary;
  const mentionsOf = (start) =>
    keys.reduce((sum, key, id) => sum + (key.startsWith(start) ? counts[id] : 0), 0);
  expect(keys).toContain('ICD9CM:998.11');
  expect(mentionsOf('ICD9CM:') / mentionsOf('')).toBeLessThan(0.05);
});

const withoutIds = 'namcs-2016-2018';

test('for visits with no ids, init asks for the patient, and takes the dictionary as labels', async () => {
  const { text } = await initExperiment(join(events, withoutIds), {
    out: join(folderOf({}), 'experiment.yaml'),
  });
  expect(text).toMatch(/visits\.csv\.gz\n +patient: CHOOSE[^]*labels:\n +- path: .*labels\.csv\.gz/);
  expect(text.match(/patient: CHOOSE/g)).toHaveLength(1);
});

test.each(readdirSync(events).filter((sample) => sample !== withoutIds))(
  '%s goes from init to embeddings',
  async (sample) => {
    const out = join(folderOf({}), 'experiment.yaml');
    const { text, choices } = await initExperiment(join(events, sample), { out });
    const answer = { 'nhds-2010': 'ICD9Proc', 'namcs-2006-2010': 'Multum' }[sample];
    expect(choices > 0).toBe(answer !== undefined);
    writeFileSync(out, text.replaceAll('CHOOSE', answer));
    const { sources, embeddings } = await runExperiment(out);
    expect(embeddings.default.concepts).toBeGreaterThan(0.9 * sources.claims.concepts);
  },
);

test('time zone and locale change no byte of the vectors', () => {
  // Turkish has its own capital of i, and another order of letters.
  const rows = Array.from({ length: 240 }, (_, row) => {
    const time = ['2008-01-31T23:30:00-05:00', '2008-02-01 00:30:00', '2008-03-30 02:30:00'][row % 3];
    return `${row % 20},${time},${['i10', 'I25.1', 'Z79.4', 'e11.9', 'j45', 'i48.0', 'C50'][row % 7]}`;
  });
  const config = {
    sources: { claims: { use: 'claims', tables: [long('ICD10CM')] } },
    embeddings: { default: { source: 'claims' } },
  };
  const folder = folderOf({ 'e.csv': ['ID,DAY,CODE', ...rows], 'experiment.yaml': [config] });
  const medvec = fileURLToPath(new URL('../bin/medvec.js', import.meta.url));
  const [first, ...others] = [
    ['UTC', 'C'],
    ['Pacific/Kiritimati', 'tr_TR.UTF-8'],
    ['America/Los_Angeles', 'th_TH.UTF-8'],
  ].map(([TZ, LC_ALL], run) => {
    const options = { cwd: folder, env: { ...process.env, TZ, LC_ALL }, stdio: 'pipe' };
    execFileSync(process.execPath, [medvec, 'run', 'experiment.yaml', '--out', `run${run}`], options);
    return readFileSync(join(folder, `run${run}`, 'embeddings', 'default.txt'), 'utf8');
  });
  expect(first).toContain('ICD10CM:I10 ');
  expect(others).toEqual([first, first]);
});
