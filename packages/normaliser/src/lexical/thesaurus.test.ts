import { englishReader } from '@medvec/reader-english';
import { expect, test } from 'vitest';
import { synonymGroups, Thesaurus } from './thesaurus.js';

const thesaurus = new Thesaurus(synonymGroups(englishReader().language));
const termsOf = (phrase) => thesaurus.termsOf(phrase.split(' ')).toSorted();

test.each([
  ['hepatomegaly', 'enlarged liver'],
  ['hepatitis', 'inflamed liver'],
  ['arthralgia', 'my joints hurt'],
  ['hyperglycaemia', 'high blood sugar'],
  ['hypokalemia', 'low blood potassium'],
  ['tachycardia', 'racing heart'],
  ['renal tumour', 'kidney neoplasms'],
  ['oedema', 'swollen'],
  ['throwing up', 'vomited'],
  ['hypothyroidism', 'underactive thyroid'],
])('%s is %s', (clinical, everyday) => expect(termsOf(clinical)).toEqual(termsOf(everyday)));

test('a word that only begins like a root stays whole', () => {
  expect(termsOf('any cost men other')).toEqual(['=ani', 'cost', 'men', 'other']);
  for (const word of ['mastoiditis', 'mastication']) expect(termsOf(word)).not.toContain('breast');
});
