import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { addParquet, claimsOf, folderOf, long } from '../claims.fixtures.js';

const header = 'id,day,code,name';
const range = (count) => Array.from({ length: count }, (_, index) => index);

async function sidesOf({ source }, query?) {
  const sides = {};
  for await (const { patient, heldOut } of source.events(query)) sides[patient] = heldOut;
  return sides;
}

/** All that training is given. */
async function learnt(claims) {
  const { bagSizes, rare } = await claims.source.report();
  const { vocabulary } = await claims.source.corpus();
  return { vocabulary, corpus: await claims.corpus(), labels: await claims.labels(), bagSizes, rare };
}

test('a side follows from the seed and the id alone, and a sample takes so many of each', async () => {
  const claims = await claimsOf(
    { 'e.csv': [header, ...range(200).map((id) => `${id},2010-01-01,a,A`)] },
    { tables: [long()], holdOut: 0.25 },
  );
  const isHeld = (id) => createHash('md5').update(`1:${id}`).digest().readUInt32BE(0) < 2 ** 30;
  expect(await sidesOf(claims)).toEqual(Object.fromEntries(range(200).map((id) => [id, isHeld(id)])));
  const heldOut = range(200).filter(isHeld).length;
  expect(await claims.source.summary()).toMatchObject({ patients: 200 - heldOut, heldOut });
  const sample = await sidesOf(claims, { limits: { training: 2, heldOut: 1 } });
  expect(Object.values(sample).sort()).toEqual([false, false, true]);
  expect(Object.keys(await sidesOf(claims, { patients: new Set(['7', 'nobody']) }))).toEqual(['7']);
});

const seen = [
  ...['p1', 'p2'].flatMap((id) => [`${id},2010-01-01,38.9,Sepsis`, `${id},2010-01-02,401.9,Hypertension`]),
  'p1,2010-01-03,250.00,Diabetes',
];
// These would add a concept, lift one over minPatients, rename another, and show 38.9 to be no 038.9.
const unseen = (ids, day) =>
  ids.flatMap((id) => ['038.0,Strep', '250.00,Diabetes', '401.9,High'].map((rest) => `${id},${day},${rest}`));

test.each([
  ['held-out patients', unseen(['h1', 'h2', 'h3'], '2010-01-05'), { holdOut: { path: 'test.csv' } }],
  ['events from `until` on', unseen(['p1', 'p2', 'p3'], '2010-01-20'), { until: '2010-01-20' }],
])('%s touch nothing that is learnt', async (_, rows, split) => {
  const options = {
    tables: [long('ICD9CM')],
    labels: [{ path: 'e.csv', patient: 'id', system: 'ICD9CM', code: 'code', label: 'name' }],
    minPatients: 2,
  };
  const files = { 'e.csv': [header, ...rows, ...seen], 'test.csv': ['patient', 'h1', 'h2', 'h3'] };
  const without = await learnt(await claimsOf({ 'e.csv': [header, ...seen] }, options));
  expect(without.labels).toEqual({ 'ICD9CM:038.9': 'Sepsis', 'ICD9CM:401.9': 'Hypertension' });
  expect(await learnt(await claimsOf(files, { ...options, ...split }))).toEqual(without);
});

test('what happened before `until` but was known later is not learnt', async () => {
  const rows = ['id,day,known,code', '1,2010-01-01,2010-01-01,a', '1,2010-01-01,2010-01-09,b'];
  const files = { 'e.csv': [...rows, '1,2010-01-01,2010-01-10,c', '1,2010-01-01,,d'] };
  const claims = await claimsOf(files, { tables: [long('X', { knownAt: 'known' })], until: '2010-01-10' });
  expect(await claims.bags()).toEqual(['X:a X:b']);
  expect(await claims.events()).toHaveLength(4);
});

test("held-out patients do not choose among a GEM's alternatives, nor name a system", async () => {
  const rows = ['id,day,system,code', 'p,2010-01-01,ICD9CM,424.1', 'p,2010-01-01,ICD10CM,I10'];
  const files = {
    'e.csv': [...rows, 'h,2010-01-01,ICD10CM,I35.8', 'h,2010-01-01,Smith,x'],
    'gem.txt': ['4241 I358 10000', '4241 I359 10000'],
    'test.csv': ['patient', 'h'],
  };
  const recode = [{ gems: 'gem.txt', from: { system: 'ICD9CM' }, to: { system: 'ICD10CM' } }];
  const options = { tables: [long({ column: 'system' })], recode };
  expect(await (await claimsOf(files, options)).bags()).toContain('ICD10CM:I10 ICD10CM:I35.8');
  const claims = await claimsOf(files, { ...options, holdOut: { path: 'test.csv' } });
  expect(await claims.bags()).toEqual(['ICD10CM:I10 ICD10CM:I35.9']);
  expect((await claims.source.report()).rare.map(({ system }) => system)).toEqual(['ICD10CM']);
});

test.each([{ holdOut: { path: 'test.csv' } }, { until: '2015-01-01' }])(
  "what training does not see does not choose FHIR's system (%#)",
  async (split) => {
    const coded = { 'http://snomed.info/sct': '44054006', 'http://hl7.org/fhir/sid/icd-10-cm': 'E11.9' };
    const [snomed, icd] = Object.entries(coded).map(([system, code]) => ({ system, code }));
    const condition = (id, recordedDate, ...coding) => ({
      resourceType: 'Condition',
      subject: { reference: `Patient/${id}` },
      recordedDate,
      code: { coding },
    });
    const files = {
      'fhir/Condition.ndjson': [
        condition('p', '2010-01-01', snomed, icd),
        condition('p', '2010-01-01', { ...snomed, code: '38341003' }),
        condition('h', '2016-01-01', icd),
      ],
      'test.csv': ['patient', 'h'],
    };
    const claims = await claimsOf(files, { layout: 'fhir', path: 'fhir', ...split });
    expect(await claims.bags()).toEqual(['SNOMED:38341003 SNOMED:44054006']);
  },
);

test("a MEDS folder's splits are obeyed, from its table or else from its folders", async () => {
  const shard = (id) =>
    `SELECT ${id} AS subject_id, TIMESTAMP '2010-01-01' AS time, unnest(['a', 'b${id}']) AS code`;
  const folder = await addParquet(folderOf({}), {
    'data/held_out/0.parquet': shard(3),
    'data/train/0.parquet': shard(1),
    'data/tuning/0.parquet': shard(2),
  });
  const meds = (more = {}) => claimsOf(folder, { layout: 'meds', path: '.', ...more });
  expect(await (await meds()).bags()).toEqual(['MEDS:a MEDS:b1']);
  expect(await (await meds({ holdOut: 0 })).bags()).toHaveLength(3);
  await addParquet(folder, {
    'metadata/subject_splits.parquet': `FROM (VALUES (1, 'train'), (2, 'train'), (3, 'held_out')) AS t(subject_id, split)`,
  });
  expect(await sidesOf(await meds())).toEqual({ 1: false, 2: false, 3: true });
});

test.each([
  [['patient', 'x'], {}, '0 of 1 patient in'],
  [['patient', '10', '007'], {}, 'has "007" where the records have "7"'],
  [['patient'], {}, 'lists no patient'],
  [['patient', '7', '10'], {}, 'Every patient is held out'],
  [['patient', '7'], { until: '2010-01-01' }, 'known before `until`'],
  [['patient', '7'], { until: '2010-02-30' }, 'not a day of the calendar'],
])('a split that cannot be right is refused (%#)', async (listed, more, message) => {
  const files = { 'e.csv': [header, '7,2010-01-01,a,A', '10,2010-01-01,a,A'], 'test.csv': listed };
  const options = { tables: [long()], holdOut: { path: 'test.csv' }, ...more };
  await expect(claimsOf(files, options).then(({ source }) => source.summary())).rejects.toThrow(message);
});
