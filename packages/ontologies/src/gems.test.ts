import { expect, test } from 'vitest';
import { readMap } from './index.js';
import { useFiles } from './reading.fixtures.js';

const { services, save } = useFiles();

/** What one code becomes, among these alternatives. */
async function choice(row, { labels, patients, systems } = {}) {
  const [source, ...targets] = row.replaceAll('.', '').split(' ');
  const lines = targets.map((target) => `${source}  ${target} 10000\n`);
  const [from, to] = systems ?? (/^[\dV]/.test(row) ? ['ICD9CM', 'ICD10CM'] : ['ICD10CM', 'ICD9CM']);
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
  ['787.91 K52.89 R19.7', 'R19.7'],
  ['I25.10 414.01 429.2', '414.01'],
  ['I10 401.0 401.1 401.9', '401.9'],
])('with no names or records, %s gives %s', async (row, expected) => {
  expect(await choice(row)).toBe(expected);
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

test('the records choose only among alternatives that add nothing', async () => {
  const labels = ['Mitral valve disorders', 'Mitral insufficiency', 'Other mitral valve disorders'];
  for (const names of [labels, undefined])
    expect(await choice('424.0 I34.0 I34.8', { labels: names, patients: [0, 30, 12] })).toBe('I34.8');
  expect(await choice('424.1 I35.0 I35.8 I35.9', { patients: [0, 90, 30, 12] })).toBe('I35.8');
  expect(await choice('424.1 I35.0 I35.8 I35.9', { patients: [0, 90] })).toBe('I35.9');
  expect(await choice('V58.65 Z79.51 Z79.52', { patients: [0, 90] })).toBe('Z79.5');
});

test.each([
  ['a residual code', 'V58.69 Z79.84 Z79.891 Z79.899', 'Z79.899'],
  ['a residual code', '786.59 R07.82 R07.89', 'R07.89'],
  ['a residual code', 'I50.9 428.0 428.9', '428.9'],
  ['the ancestor of two sites', '198.5 C79.51 C79.52', 'C79.5'],
  ['the ancestor, though each ends in 9', '707.03 L89.139 L89.149 L89.159', 'L89.1'],
  ['the ancestor of two weeks', '765.28 P07.38 P07.39', 'P07.3'],
  ['an ancestor with no placeholder', '969.4 T42.4X1A T42.4X2A', 'T42.4'],
  ['the ancestor of benign and malignant', 'I15.0 405.01 405.11', '405'],
  ['the ancestor of closed and open', 'S72.009A 820.8 820.9', '820'],
  ['no site, which in a lymphoma is 0', '201.90 C81.90 C81.99', 'C81.90'],
  ['itself, with no ancestor', '648.91 O25.2 O99.284', '648.91'],
  ['itself, with no ancestor', 'K75.4 571.42 573.3', 'K75.4'],
  ['the parent of a lone side', '380.4 H61.23', 'H61.2'],
  ['the parent of a lone trimester', '651.31 O31.11X0', 'O31.1'],
  ['the parent of one case of "other"', '296.89 F31.81', 'F31.8'],
  ['a code as an earlier edition has it', '008.45 A04.7', 'A04.7'],
])('it takes %s: %s gives %s', async (_, row, expected) => {
  expect(await choice(row)).toBe(expected);
});

test.each([
  ['47.09 0DTJ0ZZ 0DTJ7ZZ 0DTJ8ZZ', '0DT'],
  ['81.54 0SRC0J9 0SRC0JA 0SRC0JZ', '0SRC0JZ'],
  ['45.13 0DJ08ZZ', '0DJ08ZZ'],
  ['38.93 02HV33Z 05H333Z', '38.93'],
  ['0DTJ0ZZ 47.09 47.19', '47'],
  ['0FT40ZZ 51.22 51.21', '51.2'],
  ['0DB68ZZ 43.41 43.49', '43.49'],
])('the procedure %s gives %s', async (row, expected) => {
  const systems = row[2] === '.' ? ['ICD9Proc', 'ICD10PCS'] : ['ICD10PCS', 'ICD9Proc'];
  expect(await choice(row, { systems })).toBe(expected);
});

test.each([
  [
    '745.4 I27.83 Q21.0',
    ['Ventricular septal defect', "Eisenmenger's syndrome", 'Ventricular septal defect'],
    'Q21.0',
  ],
  [
    '198.5 C79.51 C79.52',
    ['Cancer of bone and bone marrow', 'Cancer of bone', 'Cancer of bone marrow'],
    'C79.5',
  ],
  ['V85.1 Z68.20 Z68.24', ['BMI 19-24', 'BMI 20', 'BMI 24'], 'Z68.2'],
  ['353.6 G54.6 G54.7', ['Phantom limb', 'Phantom limb with pain', 'Phantom limb without pain'], 'G54'],
  [
    '357.2 E11.42 E13.42',
    ['Neuropathy in diabetes', 'Type 2 diabetes with neuropathy', 'Other diabetes with neuropathy'],
    '357.2',
  ],
  // Its number is that of a residual code, and its name is not.
  ['100.0 A27.1 A27.9', ['Fever', 'Fever of the marsh', 'Fever of the field'], 'A27'],
])('names add nothing to %s %j, which gives %s', async (row, labels, expected) => {
  expect(await choice(row, { labels })).toBe(expected);
});

test('of several scenarios, only what they share is taken', async () => {
  const rows = ['82322 S82201A 10111', '82322 S82401A 10112', '82322 S82202A 10121', '82322 S82402A 10122'];
  const more = ['8912 S86929A 10111', '8912 S81009A 10112', '8912 S96929A 10121', '8912 S91009A 10122'];
  const file = {
    path: save([...rows, ...more].join('\n')),
    from: { system: 'ICD9CM' },
    to: { system: 'ICD10CM' },
  };
  const { links } = await readMap(file, { keys: ['ICD9CM:823.22', 'ICD9CM:891.2'] }, [], services);
  expect(links.map(([, target]) => target)).toEqual(['ICD10CM:S82', 'ICD9CM:891.2']);
});
