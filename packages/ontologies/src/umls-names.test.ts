import { expect, test } from 'vitest';
import { useFiles } from './reading.fixtures.js';
import { readPreferredNames } from './umls-names.js';
import { name } from './umls.fixtures.js';

const { services, save } = useFiles();

test.each([...'OEY'])(
  'a current name wins over a preferred one marked %s, which serves where there is no other',
  async (flag) => {
    const old = (cui, code, text) =>
      name(cui, 'ICD10CM', 'PT', code, text, { preferred: true }).replace('|N||', `|${flag}||`);
    const path = save(
      old('C0000001', 'A00', 'Ague') +
        name('C0000001', 'ICD10CM', 'SY', 'A00', 'Malaria') +
        old('C0000002', 'A01', 'Dropsy'),
    );
    const names = await readPreferredNames(
      path,
      ['CUI:C0000001', 'ICD10CM:A00', 'CUI:C0000002'],
      services.tables,
    );
    expect(Object.fromEntries(names)).toMatchObject({
      'CUI:C0000001': 'Malaria',
      'ICD10CM:A00': 'Malaria',
      'CUI:C0000002': 'Dropsy',
    });
  },
);
