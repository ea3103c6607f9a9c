import { createTables } from '@medvec/tables';
import { expect, test, vi } from 'vitest';
import { scratch } from '../../../normaliser/src/normaliser.fixtures.js';
import { checkEntry } from './entry.js';
import { readFolds } from './folds.js';

/** Reads an entry whose paths are the names of these files. */
async function read(files, { folds, ...roles }, log = { warn: vi.fn(), detail: vi.fn() }) {
  const path = scratch(files);
  const placed = Object.entries(roles).map(([role, table]) => [role, { ...table, path: path(table.path) }]);
  const tables = createTables({ scratch: path('scratch'), threads: 1 });
  return readFolds({ folds, ...Object.fromEntries(placed) }, tables, log).finally(() => tables.close());
}

const columns = ['concept', 'name', 'phrase'];
const folded = {
  'fold-0.train.txt': '9007199254740993\tPain\touch\n',
  'fold-1.train.txt': '007\tRash\tspots\n',
  'fold-0.test.txt': '9007199254740993\tPain\tsore\n',
  'fold-1.test.txt': '007\tRash\tred\n',
};

test('reads each fold, with its concepts as text', async () => {
  const [train, test] = ['train', 'test'].map((part) => ({ path: `fold-{fold}.${part}.txt`, columns }));
  expect(await read(folded, { folds: [0, 1], train, test })).toMatchObject([
    { name: '0', data: { examples: [{ concept: '9007199254740993', phrase: 'ouch' }] } },
    { name: '1', data: { terminology: [{ concept: '007', name: 'Rash' }] }, test: [{ phrase: 'red' }] },
  ]);
});

test('refuses to train on test rows', async () => {
  const test = { path: 'fold-0.test.txt', columns };
  await expect(read(folded, { train: { path: '*.train.txt', columns }, test })).rejects.toThrow(
    'several folds',
  );
  await expect(read(folded, { train: { path: 'fold-0.*', columns }, test })).rejects.toThrow(
    'trained on and held out',
  );
});

test('names the cause where concepts are rounded, or match nothing', async () => {
  const files = {
    'train.csv': 'phrase,concept\nouch,C1\n',
    'rounded.csv': 'phrase,concept\nouch,3.38401E+15\n',
    'terms.csv': 'concept,name\nCUI:C1,Pain\n',
  };
  await expect(read(files, { train: { path: 'rounded.csv' } })).rejects.toThrow(
    /rounded.csv:2: .* lost digits/,
  );
  const entry = { train: { path: 'train.csv' }, terminology: { path: 'terms.csv' } };
  await expect(read(files, entry)).rejects.toThrow(/0 of 1 row.*C1.*CUI:C1/);
});

test('counts incomplete rows, and quotes none in the warning', async () => {
  const log = { warn: vi.fn(), detail: vi.fn() };
  await read({ 'train.csv': 'Phrase;Concept\nouch;1\nprivate;\n' }, { train: { path: 'train.csv' } }, log);
  expect(log.warn.mock.calls.map(String)).toEqual([
    'Left out 1 row of `train` without both a concept and a phrase.',
  ]);
});

test('{fold} and folds need each other', () => {
  expect(checkEntry({ train: { path: '{fold}.csv' } })).toMatchObject([{ option: ['train', 'path'] }]);
  expect(checkEntry({ train: { path: 'a.csv' }, folds: [1, 2] })).toMatchObject([{ option: ['folds'] }]);
  expect(checkEntry({ train: { path: '{fold}.csv' }, folds: [1, 2] })).toEqual([]);
});

test('refuses one file as both validation and test', async () => {
  const [train, test] = ['train', 'test'].map((part) => ({ path: `fold-0.${part}.txt`, columns }));
  await expect(read(folded, { train, validation: test, test })).rejects.toThrow(
    'both `validation` and `test`',
  );
});

test('A|B is two answers, unless the terminology has a concept so written', async () => {
  const files = {
    'train.csv': 'phrase,concept,name\nboth,A | B,Breast and ovary\nodd,C|D,\n',
    'test.csv': 'phrase,concept\neither,B|A\n',
    'terms.csv': 'concept,name\nA,Breast\nB,Ovary\nC|D,Odd\n',
  };
  const [{ data, test }] = await read(files, {
    train: { path: 'train.csv' },
    test: { path: 'test.csv' },
    terminology: { path: 'terms.csv' },
  });
  expect(data.examples.map(({ concept }) => concept)).toEqual(['A', 'B', 'C|D']);
  expect(data.terminology).toHaveLength(3);
  expect(test).toEqual([{ phrase: 'either', concept: 'B', alternatives: ['A'] }]);
});
