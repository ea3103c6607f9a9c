import { startPlugin } from 'medvec/testing';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../../../src/experiments.fixtures.js';
import plugins from './index.js';

async function sourceOf(files, options = {}) {
  const { product, close } = await startPlugin(
    plugins[0],
    { path: '*.txt', ...options },
    { folder: project(files).folder },
  );
  onTestFinished(close);
  return product;
}

async function documentsOf(text, options = {}) {
  const product = await sourceOf({ 'text.txt': text }, { minDocuments: 1, ...options });
  const corpus = await product.corpus();
  expect(corpus.ordered).toBe(true);
  const { offsets, concepts, patients } = await corpus.readBlock(0);
  const keys = Array.from(concepts, (id) => corpus.vocabulary.keys[id]);
  return Array.from(patients, (_, index) => keys.slice(offsets[index], offsets[index + 1]).join(' '));
}

test('concepts keep their order and their repeats', async () => {
  expect(
    await documentsOf('C0000002 c0000001 C0000002\r\n\r\nC0000001,the,C0000003', { system: 'CUI' }),
  ).toEqual(['CUI:C0000002 CUI:C0000001 CUI:C0000002', 'CUI:C0000001 CUI:C0000003']);
});

test('full keys need no system, and bare codes do', async () => {
  expect(await documentsOf('icd9cm:25000 RxNorm:6809')).toEqual(['ICD9CM:250.00 RxNorm:6809']);
  await expect(documentsOf('C0000002 C0000001')).rejects.toThrow(/holds bare codes/);
});

test('words lose their case and punctuation', async () => {
  expect(await documentsOf('Note: I CAN’T sleep, (20mg) naïve!')).toEqual(['note i cant sleep 20mg naïve']);
});

test("a terminal's colour codes are no part of a word", async () => {
  expect(await documentsOf('\x1b[32mdry\x1b[0m cough')).toEqual(['dry cough']);
});

test('minDocuments counts a document once, however often and however it spells a code', async () => {
  const text = '25000 250.00 25000 4019\n401.9\n042';
  expect(await documentsOf(text, { system: 'ICD9CM', minDocuments: 2 })).toEqual([
    'ICD9CM:401.9',
    'ICD9CM:401.9',
  ]);
  await expect(documentsOf(text, { system: 'ICD9CM', minDocuments: 3 })).rejects.toThrow(
    /Lower minDocuments/,
  );
});

test('a record number in 30 notes gets no vector, and the report says what was left out', async () => {
  const notes = Array.from({ length: 30 }, (_, note) => [`mrn-${note}.txt`, 'MRN4471902 has a cough\n']);
  const source = await sourceOf({
    ...Object.fromEntries(notes),
    'more.txt': '555-867-5309\n\nrash\nrash cough',
  });
  expect((await source.corpus()).vocabulary.keys).toEqual(['cough', 'a', 'has']);
  expect(source.minPatients).toBe(11);
  expect(await source.report()).toEqual({
    tables: [{ path: expect.stringMatching(/.\*\.txt$/), rows: 33, leftOut: { 'no term left': 2 } }],
    systems: [{ system: 'words', codes: 126, leftOut: { 'id, date, phone number or address': 33 } }],
    rare: [{ system: 'words', concepts: 1, mentions: 2, shareOfMentions: 2 / 93 }],
  });
});

test('a system that few documents have is not named, however often they have it', async () => {
  const text = `${'X:a X:b\n'.repeat(11)}X:a ${'MRN4471902:x '.repeat(20)}\nX:a Smith:y\n`;
  const { systems, rare } = await (await sourceOf({ 'text.txt': text })).report();
  expect(systems).toEqual([
    { system: 'X', codes: 24, leftOut: {} },
    { system: 'other', codes: 21, leftOut: {} },
  ]);
  expect(rare).toMatchObject([
    { system: 'X', concepts: 0 },
    { system: 'other', concepts: 2 },
  ]);
});
