import { wordsOf } from '@medvec/sdk/unstable';
import { expect, test } from 'vitest';
import { plainWords } from './identifiers.js';

test.each([
  ...[
    'MRN4471902',
    '4471902',
    '#4471902',
    '4,471,902',
    '447-190',
    'AB12-CD34-EF56',
    'A1B2C3D4',
    '４４７１９０２',
  ],
  ...['123-45-6789', '123 45 6789', '550e8400-e29b-41d4-a716-446655440000', '10.0.12.7', "44'719"],
  ...[
    '555-867-5309',
    '(555) 867-5309',
    '555.867.5309',
    '+1 555 867 5309',
    '1-800-867-5309',
    '867–5309',
    '+44 20 7946 0958',
  ],
  ...['03/04/2008', '3/4/08', '03/2008', '2008-01-31', '31.01.2008', '2008-01-31T23:30:00-05:00', '20080131'],
  ...[
    '31JAN2008',
    '1jan08',
    '31-JAN-08',
    '31JAN2008:23:30:00',
    '31 Jan 2008',
    'January 31st, 2008',
    '3rd of May 2008',
  ],
  ...["mary.o'neill@example.org", '@maryoneill', 'https://example.org/~mary?id=7', 'www.example.org'],
])('%s leaves no word behind', (identifier) => {
  expect(plainWords(`Type 2, ${identifier}, b12`).words).toEqual(['type', '2', 'b12']);
  expect(plainWords(`hba1c ${identifier} cd4.`).words).toEqual(['hba1c', 'cd4']);
});

test.each([
  'b12 hba1c covid19 COVID-19 type 2 cd4 h1n1 CYP2C19 CA19-9 V600E 5-FU 22q11.2',
  'BP 160/100, pain 10/10, T 98.6 at 14:30',
  'metformin 1000mg, 250mg/5ml, 50000IU, 2 may be given, 10mg@bedtime',
  'CD19/CD20/CD22 C3-C4-C5 L4-5 T2N1M0 E11.9 250.00',
])('%s are words', (text) => {
  expect(plainWords(text)).toEqual({ words: wordsOf(text), identifiers: 0 });
});

test('a word that is joined to an id stays', () => {
  expect(plainWords('MRN:4471902 dob-03/04/2008 hba1c:03/04/2008 tel:555 867 5309').words).toEqual([
    'mrn',
    'dob',
    'hba1c',
    'tel',
  ]);
});
