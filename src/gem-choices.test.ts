import { checkExperiment, runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';
import { formatChecked } from './terminal/data-report.js';

const gem = [
  'V5869 Z7984',
  'V5869 Z79899',
  '64891 O252',
  '64891 O99284',
  '1985 C7951',
  '1985 C7952',
  '25000 E119',
]
  .map((row) => `${row} 10000\n`)
  .join('');
const systems = { from: { system: 'ICD9CM' }, to: { system: 'ICD10CM' } };

test('`check` lists the choices and the kept codes, by their patients', async () => {
  const patients = { 25000: 9, 1985: 2, V5869: 5, 64891: 3, 4011: 4 };
  const rows = Object.entries(patients).flatMap(([code, count]) =>
    Array.from({ length: 2 * count }, (_, row) => `${row >> 1},${code}\n`),
  );
  const { at } = project({
    'gem.txt': gem,
    'c.csv': `id,code\n${rows.join('')}`,
    'names.csv': 'concept,label\nICD10CM:C79.5,In bone or marrow\n',
  });
  const tables = [{ path: at('c.csv'), patient: 'id', codes: [{ system: 'ICD9CM', columns: 'code' }] }];
  const own = { use: 'claims', minPatients: 1, tables, recode: [{ gems: at('gem.txt'), ...systems }] };
  const checked = await checkExperiment({ sources: { own }, labels: [{ path: at('names.csv') }] });
  expect(
    checked.gemChoices.own.map(({ key, patients, reading, targets }) => [key, patients, reading, ...targets]),
  ).toEqual([
    ['ICD9CM:V58.69', 5, 'chosen', 'ICD10CM:Z79.899'],
    ['ICD9CM:401.1', 4, 'kept', 'ICD9CM:401.1'],
    ['ICD9CM:648.91', 3, 'kept', 'ICD9CM:648.91'],
    ['ICD9CM:198.5', 2, 'ancestor', 'ICD10CM:C79.5'],
  ]);
  expect(formatChecked(checked)).toMatch(
    /198\.5 +2 +C79\.5 +an ancestor +In bone or marrow[^]*kept 2 codes[^]*648\.91 +3/,
  );
});

test('`map` follows the same rule, and loses no code that it keeps', async () => {
  const { at } = project({
    'gem.txt': gem,
    'v.txt': '3 2\nICD9CM:V58.69 1 0\nICD9CM:648.91 0 1\nICD9CM:198.5 1 1\n',
  });
  const { embeddings } = await runExperiment({
    embeddings: {
      nine: { file: at('v.txt') },
      ten: { from: 'nine', map: [{ path: at('gem.txt'), ...systems }] },
    },
  });
  expect(embeddings.ten.keys).toEqual(['ICD10CM:C79.5', 'ICD10CM:Z79.899', 'ICD9CM:648.91']);
});
