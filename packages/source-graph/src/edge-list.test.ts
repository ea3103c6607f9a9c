import { gzipSync } from 'node:zlib';
import { runExperiment } from 'medvec';
import { describe, expect, test } from 'vitest';
import { project } from '../../../src/experiments.fixtures.js';
import { graphSource, pairsOf } from './source.fixtures.js';

async function read(content, options = { system: 'ICD9CM' }) {
  const { product } = await graphSource({ 'edges.txt': content }, { path: 'edges.txt', ...options });
  return product.graph({ per: 'bin' });
}

const edges = '25000,4019,30\n4019,0389,16777217\n';
const pairs = { 'ICD9CM:250.00 ICD9CM:401.9': 30, 'ICD9CM:038.9 ICD9CM:401.9': 2 ** 24 + 1 };

test.each(
  Object.entries({
    'with no header': edges,
    'with a header': `from,to,weight\n${edges}`,
    'with the count first': 'Count,from,to\n30,25000,4019\n16777217,4019,0389\n',
    'under a note': `# Counts of 2008\n${edges}`,
    'with tabs, gzipped': gzipSync(edges.replaceAll(',', '\t')),
    'with spaces': edges.replaceAll(',', '  '),
    'with row numbers': ',a,b,n\n0,25000,4019,30.0\n1,4019,0389,1.6777217e7\n',
    'both ways, in other spellings': `${edges}401.9,250.00,30\n038.9,401.9,16777217\n`,
    'with a diagonal and a zero': `${edges}4019,4019,99\n042,4019,0\n`,
  }),
)('an edge list %s gives the same graph', async (_, content) => {
  const graph = await read(content);
  expect(pairsOf(graph)).toEqual(pairs);
  expect(graph.vocabulary.keys).toEqual(['ICD9CM:038.9', 'ICD9CM:250.00', 'ICD9CM:401.9']);
});

test('columns may be named, and concepts may be full keys', async () => {
  const graph = await read('n,year,x,y\n5,2008,icd9cm:25000,RxNorm:6809\n', { columns: ['x', 'y', 'n'] });
  expect(pairsOf(graph)).toEqual({ 'ICD9CM:250.00 RxNorm:6809': 5 });
});

test('the pairs of a malformed code are left out, with a warning', async () => {
  const { product, log } = await graphSource(
    { 'e.csv': `${edges}4019,OTHER,3\n` },
    { path: 'e.csv', system: 'ICD9CM' },
  );
  expect(pairsOf(await product.graph({ per: 'bin' }))).toEqual(pairs);
  expect(log.warn).toEqual([expect.stringContaining('left out 1 of 6 codes (malformed)')]);
});

test.each([
  ['4019,25000,31', /edges\.txt:3: 4019 and 25000 have the count 31 here, but 30 at .*edges\.txt:1/],
  ['042,4019,-1', /edges\.txt:3: The count -1 is negative/],
  ['042,4019,NaN', /edges\.txt:3: "NaN" is not a count/],
  ['042,4019,"1,250"', /edges\.txt:3: "1,250" is not a count/],
  [',4019,3', /edges\.txt:3: This row lacks one of its two concepts/],
  ['042,4019', /edges\.txt:3: This row has 2 cells/],
])('the row %s is refused by its line', async (row, message) => {
  await expect(read(`${edges}${row}\n`)).rejects.toThrow(message);
});

test('a system is never guessed', async () => {
  await expect(read(edges, {})).rejects.toThrow(/holds bare codes/);
});

describe('the graph of medicine', () => {
  const files = {
    '1_Cofrequency_Counts/cofreqs_concepts_perBin_7d.txt.gz': gzipSync(
      '1\t2\t10\n1\t3\t5\n2\t3\t7\n1\t4\t9\n',
    ),
    '1_Cofrequency_Counts/cofreqs_concepts_perPat_7d.txt.gz': gzipSync('1\t2\t4\n'),
    '2_Singleton_Frequency_Counts/singlets_concepts_perBin_7d.txt.gz': gzipSync(
      '1\t100\n2\t20\n3\t30\n4\t9\n',
    ),
    '3_ID_Mappings/2a_concept_ID_to_string.txt': '1\t"wet" gangrene, of foot\n2\taspirin\n3\tasa\n',
    '3_ID_Mappings/2b_concept_ID_to_CUI.txt': '1\tC0017086\r2\tC0004057\r3\tC0004057\r',
  };

  test('is read from its folder, and ids of one CUI are added up', async () => {
    const { product, log } = await graphSource(files, { path: '.' });
    const graph = await product.graph({ per: 'bin' });
    expect(pairsOf(graph)).toEqual({ 'CUI:C0004057 CUI:C0017086': 15 });
    expect(await product.summary()).toEqual({ patients: null, bags: null, concepts: 2, mentions: 150 });
    expect(Object.fromEntries(await product.labels())).toEqual({
      'CUI:C0017086': '"wet" gangrene, of foot',
      'CUI:C0004057': 'aspirin',
    });
    expect(log.warn).toEqual([expect.stringContaining('gives no code for 1 concept')]);
  });

  test('is not added up across ways of counting', async () => {
    await expect(graphSource(files, { path: '1_*/cofreqs*' })).rejects.toThrow(
      /cannot be added up.*perBin_7d.*perPat_7d/,
    );
  });
});

test('the report names no file of a glob, and no system that is in few rows', async () => {
  const rows = Array.from({ length: 11 }, (_, id) => `X:a,X:${id},3\n`).join('');
  const files = { 'mrn-1.csv': rows, 'mrn-2.csv': 'MRN4471902:x,X:a,1\nMRN5:y,X:a,1\nICD9CM:bad,X:a,1\n' };
  const sources = { edges: { use: 'graph', path: project(files).at('mrn-*.csv') } };
  const { data, warnings } = await runExperiment({ sources });
  expect(data.edges).toEqual({
    tables: [{ path: expect.stringMatching(/.mrn-\*\.csv$/), rows: 14, leftOut: {} }],
    systems: [
      { system: 'X', codes: 25, leftOut: {} },
      { system: 'other', codes: 3, leftOut: { malformed: 1 } },
    ],
  });
  expect(warnings.map(({ message }) => message)).toEqual([expect.not.stringMatching(/mrn-\d/)]);
});

test('a point that may mark thousands is refused, unless other counts have fractions', async () => {
  const read = async (count) => {
    const edges = `a,note,b,count\nX:a,,X:b,1.250\nX:a,,X:c,30\nX:b,,X:c,${count}\n`;
    return (await graphSource({ 'e.csv': edges }, { path: 'e.csv' })).product.graph({ per: 'bin' });
  };
  await expect(read('12')).rejects.toThrow('If the point marks thousands');
  expect(pairsOf(await read('0.5'))['X:a X:b']).toBe(1.25);
});
