import { expect, test } from 'vitest';
import { readMap } from './index.js';
import { useFiles } from './reading.fixtures.js';

const { services, save } = useFiles();

/** What one code becomes, among these alternatives and the other rows of a GEM. */
async function choice(row, { others = [], labels, patients } = {}) {
  const lines = [row, ...others].flatMap((line) => {
    const [code, ...targets] = line.split(' ');
    return targets.map((target) => `${code.replace('.', '')}  ${target.replace('.', '')} 10000\n`);
  });
  const [from, to] = /^\d/.test(row) ? ['ICD9CM', 'ICD10CM'] : ['ICD10CM', 'ICD9CM'];
  const keyed = (values) =>
    values &&
    (async () =>
      new Map(
        row
          .split(' ')
          .map((code, at) => [`${at ? to : from}:${code}`, values[at]])
          .filter(([, value]) => value),
      ));
  const evidence = {
    keys: [`${from}:${row.split(' ')[0]}`],
    labels: keyed(labels),
    patients: keyed(patients),
  };
  const file = { path: save(lines.join('')), from: { system: from }, to: { system: to } };
  return (await readMap(file, evidence, [], services)).links.map(([, target]) => target.split(':')[1]).join();
}

test.each([
  ['401.9 I10 I16.9', 'I10'],
  ['272.0 E78.00 E78.01', 'E78.00'],
  ['272.4 E78.4 E78.5', 'E78.5'],
  ['493.90 J45.909 J45.998', 'J45.909'],
  ['682.6 L03.115 L03.116 L03.119 L03.129', 'L03.119'],
  ['435.9 G45.9 I67.848', 'G45.9'],
  ['959.01 S09.90XA S09.90XS', 'S09.90XA'],
  ['I25.10 414.01 429.2', '414.01'],
  ['I10 401.0 401.1 401.9', '401.9'],
])('by its number alone, %s gives %s', async (row, expected) => {
  expect(await choice(row)).toBe(expected);
});

test('a symptom stays in the chapter of its fellows', async () => {
  expect(await choice('787.91 K52.89 R19.7', { others: ['787.01 R11.2'] })).toBe('R19.7');
});

test.each([
  [
    '518.81 J96.00 J96.90',
    ['Acute respiratory failure', 'Acute respiratory failure', 'Respiratory failure, unspecified'],
    'J96.00',
  ],
  [
    '564.09 K59.03 K59.09',
    ['Other constipation', 'Drug induced constipation', 'Other constipation'],
    'K59.09',
  ],
  [
    '008.45 A04.71 A04.72',
    ['C. difficile', 'C. difficile, recurrent', 'C. difficile, not specified as recurrent'],
    'A04.72',
  ],
  // Names that share no word, or that are missing, say nothing.
  ['401.9 I10 I16.9', ['HTN', 'Essential hypertension', 'Hypertensive crisis, unspecified'], 'I10'],
  ['401.9 I10 I16.9', ['Hypertensive disease', undefined, 'Hypertensive crisis, unspecified'], 'I10'],
])('by name, %s %j gives %s', async (row, labels, expected) => {
  expect(await choice(row, { labels })).toBe(expected);
});

test('the records outrank the names', async () => {
  const labels = ['Mitral valve disorders', 'Mitral insufficiency', 'Other mitral valve disorders'];
  expect(await choice('424.0 I34.0 I34.8', { labels, patients: [0, 30, 12] })).toBe('I34.0');
});
