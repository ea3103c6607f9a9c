import { describe, expect, test } from 'vitest';
import { atAngles, byQuery, csv, second, start } from './evaluating.fixtures.js';
import { groupRelatedness } from './group-relatedness.js';

const groups = csv('concept,group', ['D:a1,A', 'D:a2,A', 'D:a3,A', 'D:a4,A', 'D:b1,B', 'D:b2,B', 'D:c1,C']);

test('a case worked out on paper', async () => {
  // D:x has no group but is a candidate. The drug is none, D:c1 has no relative, and D:a4 has no vector.
  const embedding = atAngles({
    'D:a1': 0,
    'Drug:d': 1,
    'D:a2': 10,
    'D:b1': 22,
    'D:a3': 36,
    'D:b2': 52,
    'D:x': 62,
    'D:c1': 170,
  });
  const [score] = await (await start(groupRelatedness, { groups }, { k: 2 })).evaluate(embedding);
  const half = 1 / (1 + second);
  expect(byQuery(score)).toEqual({
    'D:a1': expect.closeTo(half, 9),
    'D:a2': expect.closeTo(half, 9),
    'D:b1': 0,
    'D:a3': 0,
    'D:b2': 0,
  });
  expect(score).toMatchObject({
    metric: 'ndcg',
    value: expect.closeTo((2 * half) / 5, 9),
    n: 5,
    tooSmall: false,
  });
  expect(score.covered).toEqual({ concepts: 6, groups: 3, candidates: 7 });
});

test('codes that share any of their groups are relatives, each counted once', async () => {
  const several = csv('concept,group', ['D:p,A', 'D:p,B', 'D:q,A', 'D:q,B', 'D:r,B', 'D:s,C']);
  const evaluator = await start(groupRelatedness, { groups: several }, { k: 3 });
  const [score] = await evaluator.evaluate(atAngles({ 'D:p': 0, 'D:s': 10, 'D:q': 30, 'D:r': 70 }));
  expect(byQuery(score)['D:p']).toBeCloseTo((second + 1 / 2) / (1 + second), 9);
  expect(score.tooSmall).toBe(true);
});

test('the spelling baseline ranks by the start of the code', async () => {
  const evaluator = await start(
    groupRelatedness,
    { groups: csv('concept,group', ['D:a1,A', 'D:a2,A', 'D:b1,A', 'D:b2,B']) },
    { k: 1 },
  );
  const { spelling } = await evaluator.baselines(['D:b2', 'D:a1', 'D:b1', 'D:a2']);
  expect(byQuery(spelling[0])).toEqual({ 'D:a1': 1, 'D:a2': 1, 'D:b1': 0 });
});

test('keys that match nothing are an error that shows both sides, never a score of 0', async () => {
  const { evaluate } = await start(groupRelatedness, { groups });
  await expect(evaluate(atAngles({ a1: 0, a2: 1 }))).rejects.toThrow(/0 of 2 keys matched.*a1, a2.*D:a1/);
  await expect(evaluate(atAngles({ 'D:a1': 0, 'D:b1': 1 }))).rejects.toThrow('no two of them share a group');
});

const singleLevel = `NOTE: Codes come and go.
'ICD-9-CM CODE','CCS CATEGORY','CCS CATEGORY DESCRIPTION','ICD-9-CM CODE DESCRIPTION','OPTIONAL CCS CATEGORY','OPTIONAL CCS CATEGORY DESCRIPTION'
'     ','0    ','No DX',"INVALID",' ',' '
'4019 ','98   ','HTN',"HYPERTENSION, NOS",' ',' '
'0389 ','2    ','Septicemia',"SEPTICEMIA",' ',' '
`;
const multiLevel = `'ICD-9-CM CODE','CCS LVL 1','CCS LVL 1 LABEL','CCS LVL 2','CCS LVL 2 LABEL','CCS LVL 3','CCS LVL 3 LABEL'
'3606','7',"Heart, vessels",'7.3',"PTCA",' '," "
'0121','1',"Nerves",' '," ",' '," "
`;
const ccsr = `'ICD-10-CM CODE','ICD-10-CM CODE DESCRIPTION','Default CCSR CATEGORY IP','Default CCSR CATEGORY DESCRIPTION IP','CCSR CATEGORY 1','CCSR CATEGORY 1 DESCRIPTION','CCSR CATEGORY 2','CCSR CATEGORY 2 DESCRIPTION'
'A009',"Cholera, unspecified",'DIG001',Intestinal,'DIG001',Intestinal,'INF003',Bacterial
'B955',Streptococcus,'XXX000',Unacceptable,'INF003',Bacterial,' ',
'B9789',Virus,'XXX000',Unacceptable,'INF008',Viral,' ',
`;

describe('groups are read from', () => {
  test.each([
    ['single-level CCS', singleLevel, {}, { 'ICD9CM:401.9': 'HTN', 'ICD9CM:038.9': 'Septicemia' }],
    ['multi-level CCS for procedures', multiLevel, {}, { 'ICD9Proc:36.06': 'PTCA' }],
    [
      'its first level',
      multiLevel,
      { level: 1 },
      { 'ICD9Proc:36.06': 'Heart, vessels', 'ICD9Proc:01.21': 'Nerves' },
    ],
    [
      'CCSR for procedures',
      "'ICD-10-PCS','ICD-10-PCS DESCRIPTION','PRCCSR','PRCCSR DESCRIPTION'\n'0DTJ4ZZ',Resection,'GIS008',Appendectomy\n",
      {},
      { 'ICD10PCS:0DTJ4ZZ': 'Appendectomy' },
    ],
    [
      'phecodes for ICD-9',
      'ICD9,ICD9 String,PheCode,Phenotype\n001.0,Cholera,008,Intestinal\n',
      {},
      { 'ICD9CM:001.0': 'Intestinal' },
    ],
    [
      'phecodes for ICD-10-CM',
      'icd10cm,icd10cm_str,phecode,phecode_str\nE11.9,T2D,250.2,Diabetes\nZ00.00,Exam,,\n',
      {},
      { 'ICD10CM:E11.9': 'Diabetes' },
    ],
    [
      'phecodeX',
      'phecode,ICD,vocabulary_id\nEM_202,E11.9,ICD10CM\nEM_202,250.00,ICD9CM\n',
      {},
      { 'ICD10CM:E11.9': 'EM_202', 'ICD9CM:250.00': 'EM_202' },
    ],
    [
      'phecodes with a flag',
      'ICD,Flag,Phecode\nV70.0,9,1010\nV70.0,10,1001\n',
      {},
      { 'ICD9CM:V70.0': '1010', 'ICD10CM:V70.0': '1001' },
    ],
    [
      'named columns',
      'n;chapter;dx\n1;Heart;4019\n',
      { columns: ['dx', 'chapter'], system: 'ICD9CM' },
      { 'ICD9CM:401.9': 'Heart' },
    ],
    ['columns named after their roles', 'n,Group,Concept\n1,A,D:a\n', {}, { 'D:a': 'A' }],
    ['two columns, one so named', 'chapter,concept\nA,D:a\n', {}, { 'D:a': 'A' }],
    ['a table with no header', 'D:a,A\nD:b,B\n', {}, { 'D:a': 'A', 'D:b': 'B' }],
  ])('%s', async (_, file, options, expected) => {
    expect(
      Object.fromEntries(await (await start(groupRelatedness, { groups: file }, options)).groups()),
    ).toEqual(expected);
  });

  test("CCSR, by all of a code's categories and not by its default", async () => {
    const evaluator = await start(groupRelatedness, { groups: ccsr }, { k: 1 });
    const [score] = await evaluator.evaluate(
      atAngles({ 'ICD10CM:A00.9': 0, 'ICD10CM:B95.5': 20, 'ICD10CM:B97.89': 30 }),
    );
    expect(byQuery(score)).toEqual({ 'ICD10CM:A00.9': 1, 'ICD10CM:B95.5': 0 });
  });
});

test.each([
  [singleLevel, { level: 2 }, 'has no levels'],
  [multiLevel, { level: 4 }, 'has only these levels'],
  ['dx,group\n4019,A\n', {}, 'Say which `system`'],
  ['a,b,c\nD:a,A,x\n', {}, 'with `columns`'],
])('a file that does not fit its options is refused (%#)', async (file, options, message) => {
  await expect((await start(groupRelatedness, { groups: file }, options)).concepts()).rejects.toThrow(
    message,
  );
});

describe('on codes of both revisions', () => {
  const ccs = "'ICD-9-CM CODE','CCS CATEGORY','CCS CATEGORY DESCRIPTION'\n'4019',98,HTN\n'40110',98,HTN\n";
  const newer =
    "'ICD-10-CM CODE','CCSR CATEGORY 1','CCSR CATEGORY 1 DESCRIPTION'\n'I10',98,HTN\n'I150',98,HTN\n";
  const embedding = atAngles({
    'ICD9CM:401.9': 0,
    'ICD10CM:I10': 1,
    'ICD9CM:401.10': 20,
    'ICD10CM:I15.0': 21,
  });

  test('each grouper judges only its own, and their groups stay apart', async () => {
    const evaluator = await start(
      groupRelatedness,
      { 'a.csv': ccs, 'b.csv': newer },
      { groups: '*.csv', k: 1 },
    );
    const [score] = await evaluator.evaluate(embedding);
    expect(score).toMatchObject({ value: 1, n: 4, covered: { groups: 2 } });
    expect(new Set((await evaluator.groups()).values())).toEqual(new Set(['HTN (CCS)', 'HTN (CCSR)']));
  });

  test('the coverage says what one grouper leaves unjudged', async () => {
    const [score] = await (await start(groupRelatedness, { groups: ccs }, { k: 1 })).evaluate(embedding);
    expect(score.covered).toEqual({ concepts: 2, groups: 1, candidates: 2, 'ICD10CM codes not judged': 2 });
  });
});
