import { expect, test } from 'vitest';
import { spaceOf } from '../../vectors/src/search/space.fixtures.js';
import { expandQuery } from './expand-query.js';
import { toValueSet } from './value-set.js';

const space = spaceOf(
  {
    'ICD9CM:250.00': [10, 0, 0],
    'ICD9CM:250.02': [0, 1, 0],
    'ICD9CM:250.01': [0, 0, 1],
    'ICD9CM:250.40': [1, 1, 0],
    'ICD9CM:401.9': [1, 0, 0],
    'Drug:insulin': [3, 3, 1],
    'Drug:metformin': [2, 2, -1],
  },
  { 'ICD9CM:250.00': 'Diabetes' },
);
const seeds = ['25000', '250.02'];
const keysFor = async (query) => (await expandQuery(space, { k: 1, ...query })).map(({ key }) => key);
const reading = (...concepts) => ({
  rank: async () => [concepts.map((concept) => ({ concept, name: 'A name' }))],
});

test('seeds weigh the same whatever their length, and each system gives k', async () => {
  expect(await expandQuery(space, { seeds, k: 1 })).toMatchObject([
    { key: 'ICD9CM:250.00', label: 'Diabetes', similarity: expect.closeTo(Math.SQRT1_2, 9), seed: true },
    { key: 'ICD9CM:250.02', label: null, similarity: expect.closeTo(Math.SQRT1_2, 9), seed: true },
    { key: 'ICD9CM:250.40', label: null, similarity: 1, seed: false },
    { key: 'Drug:insulin', label: null, similarity: expect.closeTo(Math.sqrt(18 / 19), 9), seed: false },
  ]);
});

test('a least similarity cuts the list short, but keeps the seeds', async () => {
  expect(await keysFor({ seeds, k: 9, minSimilarity: 0.98 })).toEqual([
    'ICD9CM:250.00',
    'ICD9CM:250.02',
    'ICD9CM:250.40',
  ]);
});

test('a concept to avoid steers the list, and is never in it', async () => {
  expect((await keysFor({ seeds, avoid: ['250.01'], system: 'Drug' })).at(-1)).toBe('Drug:metformin');
  expect(await keysFor({ seeds, avoid: ['250.01'], k: 9 })).not.toContain('ICD9CM:250.01');
  await expect(keysFor({ seeds, avoid: ['250.00'] })).rejects.toThrow('both a seed and');
});

test("a phrase is the normaliser's likeliest concept, or an error", async () => {
  const phrase = 'high sugar';
  expect((await keysFor({ phrase, normaliser: reading('25000') }))[0]).toBe('ICD9CM:250.00');
  await expect(keysFor({ phrase, normaliser: reading('diabetes', '25000') })).rejects.toThrow(
    'has no vector',
  );
  await expect(keysFor({ phrase, normaliser: reading() })).rejects.toThrow('has no concept');
  await expect(keysFor({ phrase })).rejects.toThrow('needs a normaliser');
});

test('a ValueSet lists codes under the URIs of their systems', () => {
  const keys = ['ICD9Proc:36.06', 'LOINC:4548-4/high', 'Multum:d03807', 'Own drug:x'];
  const concepts = [
    { key: 'ICD9CM:250.00', label: 'Diabetes' },
    ...keys.map((key) => ({ key, label: null })),
  ];
  expect(toValueSet(concepts, { title: 'Diabetes', uris: { Multum: 'urn:oid:1.2.3' } })).toEqual({
    resourceType: 'ValueSet',
    title: 'Diabetes',
    status: 'draft',
    description: expect.any(String),
    compose: {
      include: [
        {
          system: 'http://hl7.org/fhir/sid/icd-9-cm',
          concept: [{ code: '250.00', display: 'Diabetes' }, { code: '36.06' }],
        },
        { system: 'urn:medvec:LOINC', concept: [{ code: '4548-4/high' }] },
        { system: 'urn:oid:1.2.3', concept: [{ code: 'd03807' }] },
        { system: 'urn:medvec:Own%20drug', concept: [{ code: 'x' }] },
      ],
    },
  });
});

test('seeds with too little evidence are listed, with a warning and no proposal', async () => {
  const warnings = [];
  const unplaced = spaceOf({ 'T:rare': [0, 0], 'T:a': [1, 0], 'T:b': [0, 1] });
  const log = { warn: (text) => warnings.push(String(text)) };
  expect(await expandQuery(unplaced, { seeds: ['rare'], avoid: ['T:a'] }, { log })).toMatchObject([
    { key: 'T:rare' },
  ]);
  expect(warnings).toEqual([expect.stringContaining('too little evidence')]);
});

test("names that say a seed's word in another way are proposed, however far their vectors are", async () => {
  const labels = {
    'ICD9CM:304.00': 'Opioid type dependence',
    'ICD9CM:304.20': 'Cocaine dependence',
    'ICD9CM:304.30': 'Cannabis dependence',
    'ICD9CM:965.01': 'Poisoning by heroin',
    'ICD9CM:965.09': 'Poisoning by other opiates',
    'ICD9CM:965.1': 'Poisoning by salicylates',
    'ICD9CM:E850.0': 'Accidental poisoning by heroin',
  };
  const drugs = spaceOf(Object.fromEntries(Object.keys(labels).map((key, row) => [key, [1, row]])), labels);
  const rows = await expandQuery(drugs, { seeds: ['opioid'], k: 4 });
  expect(rows.map(({ key, seed, reason }) => `${key.slice(7)} ${seed} ${reason}`)).toEqual([
    '304.00 true name',
    '304.20 false hierarchy',
    '965.01 false name',
    '965.09 false name',
    'E850.0 false name',
  ]);
});

test("a name in which a fixed term's words stand apart is proposed, and is no seed", async () => {
  const labels = {
    'T:a': 'Left heart failure',
    'T:b': 'Acute heart failure',
    'T:c': 'Failure, heart, chronic',
    'T:d': 'Rheumatic heart failure',
    'T:e': 'Failure of precautions in heart surgery',
    'T:f': 'Diabetes with coma, type II',
    'T:g': 'Type 2 diabetes with ulcer',
  };
  const named = spaceOf(
    Object.fromEntries(Object.keys(labels).map((key) => [key, [1, key === 'T:e' ? -1 : 0]])),
    labels,
  );
  const listed = async (text) =>
    (await expandQuery(named, { seeds: [text], k: 1 })).map(({ key, seed }) => (seed ? key : `${key}?`));
  expect(await listed('heart failure')).toEqual(['T:a', 'T:b', 'T:c', 'T:d', 'T:e?']);
  expect((await listed('type 2 diabetes')).slice(0, 2)).toEqual(['T:f', 'T:g']);
});
