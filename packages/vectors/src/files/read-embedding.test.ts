import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { useFiles, vectorsOf } from '../reading.fixtures.js';
import { readEmbedding } from './read-embedding.js';

const { services, said, save } = useFiles();
const read = async (content, name?, options = {}) =>
  vectorsOf(await readEmbedding(save(content, name), options, services));
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const text = '2 2\ncough 0.5 -1\nfièvre 2 0.25\n';

describe('the same vectors come from', () => {
  test.each([
    ['word2vec text', text],
    ['gzip', gzipSync(text)],
    [
      'text with a BOM, CRLF, padding and blank lines',
      '\uFEFF2 2\r\ncough  0.5 -1 \r\n\r\nfièvre\t2\t2.5e-1\r\n\r\n',
    ],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['GloVe', 'cough 0.5 -1\nfièvre 2 0.25'],
    ['binary with newlines', bytes('2 2\ncough ', floats(0.5, -1), '\nfièvre ', floats(2, 0.25), '\n')],
    ['binary without', bytes('2 2\ncough ', floats(0.5, -1), 'fièvre ', floats(2, 0.25))],
    ['binary in gzip', gzipSync(bytes('2 2\ncough ', floats(0.5, -1), 'fièvre ', floats(2, 0.25)))],
    ["R's CSV", '"","V1","V2"\n"cough",0.5,-1\n"fièvre",2,0.25\n', 'r.csv'],
    ["pandas's CSV", ',0,1\ncough,0.5,-1\nfièvre,2,0.25\n', 'pandas.csv'],
    ['CSV with row numbers', ',code,a,b\n0,cough,0.5,-1\n1,fièvre,2,0.25\n', 'numbered.csv'],
    ['a table with its keys last', 'a,b,symptom\n0.5,-1,cough\n2,0.25,fièvre\n', 'last.csv'],
    ['CSV with no header', 'cough,0.5,-1\nfièvre,2,0.25\n', 'bare.csv'],
    ['semicolons and decimal commas', 'word;a;b\ncough;0,5;-1\nfièvre;2;0,25\n', 'excel.csv'],
    ['a column of lists', 'word,vector\ncough,"[0.5, -1]"\nfièvre,"[2, 0.25]"\n', 'lists.csv'],
  ])('%s', async (_, content, name?) => {
    expect(await read(content, name)).toEqual({ cough: [0.5, -1], fièvre: [2, 0.25] });
  });
});

test("the paper's claims file loses </s>, and its prefixes become systems", async () => {
  const file = '6 1\n</s> 9 \nIDX_250.70 1 \nIPR_36.06 2 \nN_00378037301 3 \nL_4498-2 4 \nC_99213 5 \n';
  expect(await read(file)).toEqual({
    'ICD9CM:250.70': [1],
    'ICD9Proc:36.06': [2],
    'NDC:00378037301': [3],
    'LOINC:4498-2': [4],
    'CPT4:99213': [5],
  });
});

test('bare codes take the given system, and of two spellings of one the first stays', async () => {
  expect(await read('3 1\n25000 1\n0389 2\n250.00 3\n', undefined, { system: 'ICD9CM' })).toEqual({
    'ICD9CM:250.00': [1],
    'ICD9CM:038.9': [2],
  });
  expect(said.join()).toContain('left out 1 vector');
});

test.each([
  ['3 2\na 1 2\nb 3 4\n', /:3: The header promises 3 vectors, but the file has 2/],
  ['3 2\na 1 2\nb 3 4\nc 5 6\nd 7 8\n', /:5: The header promises 3 vectors, but there are more/],
  ['2 2\na 1 2\nb 3\n', /:3: Expected a key and 2 numbers, but found 1/],
  ['2 2\na 1 2\nb 3 4 5\n', /:3: Expected a key and 2 numbers, but found more/],
  ['2 2\na 1 2\nb NaN 4\n', /:3: .*"NaN" is not a finite number/],
  ['2 2\na 1 2\nb 1e99 4\n', /:3: .*"1e99" is not a finite number/],
  ['2000000000 300\na 1 2\n', /:1: .*more than the limit/],
  ['1 1000000\na 1 2\n', /:1: A vector must have from 1 to 16,384 dimensions/],
  [bytes('2 2\na ', floats(1, 2), 'b ', floats(3)), /vector 2: The header promises 2 vectors/],
  [bytes('1 2\na ', floats(1, NaN)), /vector 1: "NaN" is not a finite number/],
  ['', /is empty/],
  ['Dear colleague, here they are\n', /:1: Expected a header/],
  ['-0.5 0.25\n-0.125 1\n', /numbers where its keys should be/],
])('a faulty file is refused, with the place (%#)', async (content, message) => {
  await expect(read(content)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('numbered columns are the dimensions, in their order, and no other is', async () => {
  const path = save('v2,concept,frequency,v1\n2,X:a,900,1\n', 'numbered.csv');
  expect(vectorsOf(await readEmbedding(path, {}, services))).toEqual({ 'X:a': [1, 2] });
});
