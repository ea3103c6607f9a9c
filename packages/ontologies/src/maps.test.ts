import { describe, expect, test } from 'vitest';
import { openLabels, readGroups, readMap, readPairs, readRatings, readTypes } from './index.js';
import { useFiles } from './reading.fixtures.js';

const { services, save } = useFiles();
const read = (content, options = {}) =>
  readMap({ path: save(content), ...options }, { keys: [] }, [], services);
const links = async (content, options) => (await read(content, options)).links.map((link) => link.join(' '));

const phecodes =
  'vocabulary_id,ICD,phecode,phecode_string\nICD9CM,V70.0,008,Gut\nICD10CM,V70.0,8.5,Colitis\n';
const both = ['ICD9CM:V70.0 Phecode:008', 'ICD10CM:V70.0 Phecode:008.5'];
const system = { column: 'vocabulary_id' };
const levels = "'ICD-9-CM CODE','CCS LVL 1','CCS LVL 2','CCS LVL 4'\n'4019','7','7.1',' '\n";

describe('a file of groups is a map', () => {
  test.each([
    ['phecodes', phecodes, {}, both],
    [
      'phecodes by named columns',
      phecodes,
      { from: { column: 'icd', system }, to: { column: 'phecode', system: 'Phecode' } },
      both,
    ],
    [
      'the phecodes of one system',
      phecodes,
      { from: { system: 'ICD9CM' }, to: { system: 'P' } },
      ['ICD9CM:V70.0 P:008'],
    ],
    [
      'phecodes back',
      phecodes,
      { from: { column: 'phecode', system: 'P' }, to: { column: 'ICD', system } },
      ['P:008 ICD9CM:V70.0', 'P:8.5 ICD10CM:V70.0'],
    ],
    ['CCS', "NOTE: A note.\n'ICD-9-CM CODE','CCS CATEGORY'\n'25000','49   '\n", {}, ['ICD9CM:250.00 CCS:49']],
    [
      'CCS for procedures',
      "'ICD-9-CM CODE','CCS CATEGORY'\n'3606','49'\n",
      {},
      ['ICD9Proc:36.06 CCSProc:49'],
    ],
    ['a level of CCS', levels, { level: 1 }, ['ICD9CM:401.9 CCSMulti:7']],
    [
      'CCSR',
      "'ICD-10-CM CODE','CCSR CATEGORY 1','CCSR CATEGORY 2'\n'A009','DIG001','INF003'\n",
      {},
      ['ICD10CM:A00.9 CCSR:DIG001', 'ICD10CM:A00.9 CCSR:INF003'],
    ],
    ['a plain table', 'n,group,concept\n1,heart,D:a\n', {}, ['D:a Group:heart']],
  ])('%s', async (_, content, options, expected) => {
    expect(await links(content, options)).toEqual(expected);
  });

  test('that names its groups', async () => {
    expect([...(await read(phecodes)).names]).toEqual([
      ['Phecode:008', 'Gut'],
      ['Phecode:008.5', 'Colitis'],
    ]);
  });
});

test('every reader of a table takes its system from a column', async () => {
  const path = save('version,dx,other\n9,V700,1\n10,V700,2\n');
  const system = { column: 'version', values: { 9: 'ICD9CM', 10: 'ICD10CM' } };
  const keys = ['ICD9CM:V70.0', 'ICD10CM:V70.0'];
  const found = [
    (await (await openLabels([{ path, system }], services))(keys)).keys(),
    (await readGroups({ groups: path, system }, services)).of.keys(),
    (await readTypes({ types: path, system }, services)).keys(),
    (await readPairs({ pairs: path, system: [system, 'X'] }, services)).keys(),
    (
      await readRatings({ ratings: path, system: [system, 'X'], columns: ['dx', 'other', 'other'] }, services)
    ).map(({ a }) => a),
    (await readMap({ path, from: { system }, to: { system: 'X' } }, { keys }, [], services)).links.map(
      ([from]) => from,
    ),
  ];
  for (const own of found) expect(new Set(own)).toEqual(new Set(keys));
});

test('both levels of HCPCS meet their labels, groups and maps under either name', async () => {
  const path = save('code,name\n99213,a\nJ1100,b\n');
  const keys = ['CPT4:99213', 'HCPCS:J1100'];
  expect([...(await (await openLabels([{ path, system: 'HCPCS' }], services))(keys)).keys()]).toEqual(keys);
  expect([...(await readGroups({ groups: path, system: 'CPT4' }, services)).of.keys()]).toEqual(keys);
  expect(await links('a,b\nHCPCS:99213,CPT4:J1100\n')).toEqual([keys.join(' ')]);
});

test('a system that fits several is refused', async () => {
  await expect(read('a,b\n3606,X:a\n', { from: { system: 'ICD-9' } })).rejects.toThrow(
    'could be ICD9CM or ICD9Proc',
  );
});
