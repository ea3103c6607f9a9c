import { expect, test } from 'vitest';
import { parentOf } from './structure.js';

const lineage = (key) => (parentOf(key) ? [parentOf(key), ...lineage(parentOf(key))] : []);

test.each([
  ['ICD9CM', '250.00', '250.0 250'],
  ['ICD9CM', 'E849.7', 'E849'],
  ['ICD9CM', '042', ''],
  ['ICD9Proc', '36.06', '36.0 36'],
  ['ICD10CM', 'S72.001A', 'S72.001 S72.00 S72.0 S72'],
  ['ICD10', 'E11.9', 'E11'],
  ['ICD10PCS', '0DTJ4ZZ', '0DTJ4Z 0DTJ4 0DTJ 0DT 0D 0'],
  ['NDC', '00093104801', '000931048'],
  ['ATC', 'A10BA02', 'A10BA A10B A10 A'],
  ['LOINC', '2345-7/high', '2345-7'],
  ['SNOMED', '44054006', ''],
  ['Drug', 'sulfamethoxazole/trimethoprim 0.5', ''],
])('%s:%s lies under "%s"', (system, code, above) => {
  expect(lineage(`${system}:${code}`)).toEqual(
    above
      .split(' ')
      .filter(Boolean)
      .map((own) => `${system}:${own}`),
  );
});
