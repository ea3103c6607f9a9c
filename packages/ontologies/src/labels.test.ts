import { expect, test } from 'vitest';
import { useFiles } from './reading.fixtures.js';
import { openLabels } from './labels.js';
import { name } from './umls.fixtures.js';

const { services, save } = useFiles();
const keys = [
  'ICD9CM:386.00',
  'ICD9CM:038.9',
  'ICD9CM:360.6',
  'ICD9Proc:36.06',
  'ICD9CM:401.9',
  'CUI:C0020538',
];
const readLabels = async (specs) => (await openLabels(specs, services))(keys);
const read = async (content, options = {}) =>
  Object.fromEntries(await readLabels([{ path: save(content), ...options }]));

test.each([
  ['two columns', 'dx,text\n38600,"Ménière, unspecified"\n0389,Septicemia\n', { system: 'ICD9CM' }],
  ['no header', '38600\tMénière, unspecified\n0389\tSepticemia\n', { system: 'ICD9CM' }],
  ['full keys', 'n;Label;concept\n1;Ménière, unspecified;ICD9CM:386.00\n2;Septicemia;icd9cm:0389\n', {}],
  [
    'named columns',
    'n|long|dx\n1|Ménière, unspecified|38600\n2|Septicemia|0389\n',
    { code: 'dx', label: 'long', system: 'ICD9CM' },
  ],
  [
    "CMS's list",
    Buffer.from('0389  Septicemia\r\n38600 Ménière, unspecified\r\n', 'latin1'),
    { system: 'ICD9CM' },
  ],
])('labels are read from %s', async (_, content, options) => {
  expect(await read(content, options)).toEqual({
    'ICD9CM:386.00': 'Ménière, unspecified',
    'ICD9CM:038.9': 'Septicemia',
  });
});

test("the name of CMS's list tells its system", async () => {
  const paths = ['DX', 'SG'].map((kind) => save(`3606 ${kind}\n`, `CMS32_DESC_LONG_${kind}.txt`));
  const labels = await readLabels(paths.map((path) => ({ path })));
  expect(Object.fromEntries(labels)).toEqual({ 'ICD9CM:360.6': 'DX', 'ICD9Proc:36.06': 'SG' });
});

test('MRCONSO names CUIs and codes by their preferred English terms', async () => {
  const rows = [
    name('C0020538', 'MSHFRE', 'MH', 'D1', 'Hypertension artérielle', { preferred: true, language: 'FRE' }),
    name('C0020538', 'ICD9CM', 'AB', '401.9', 'HTN NOS'),
    name('C0020538', 'ICD9CM', 'PT', '401.9', '"Essential" hypertension'),
    name('C0020538', 'MSH', 'MH', 'D1', 'Hypertensive disease', { preferred: true }),
  ];
  expect(await read(rows.join(''))).toEqual({
    'CUI:C0020538': 'Hypertensive disease',
    'ICD9CM:401.9': '"Essential" hypertension',
  });
});

test('what is unclear is asked for', async () => {
  await expect(read('dx,text\n4019,Hypertension\n')).rejects.toThrow('Say which `system`');
  await expect(read('dx,short,long\n4019,HTN,Hypertension\n', { system: 'ICD9CM' })).rejects.toThrow(
    'short, long',
  );
});
