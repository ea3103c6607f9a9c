import { expect, test } from 'vitest';
import { toValueSet } from './value-set.js';

const listed = (...keys) =>
  Object.fromEntries(
    toValueSet(keys.map((key) => ({ key, label: null }))).compose.include.map(({ system, concept }) => [
      system,
      concept.map(({ code }) => code),
    ]),
  );

test("each system has HL7's URI", () => {
  expect(listed('CDT:D0120', 'ATC:A10BA02', 'atc:C09AA05', 'MedDRA:10028813', 'CVX:140/late')).toEqual({
    'http://www.ada.org/cdt': ['D0120'],
    'http://www.whocc.no/atc': ['A10BA02', 'C09AA05'],
    'http://terminology.hl7.org/CodeSystem/mdr': ['10028813'],
    'urn:medvec:CVX': ['140/late'],
  });
});

test('an NDC has ten digits and hyphens, in every form that its package may bear', () => {
  expect(
    listed(
      'NDC:00002322730',
      'NDC:50090034712',
      'NDC:60575411201',
      'NDC:00093104801',
      'NDC:68180051301',
      'NDC:12345678912',
    ),
  ).toEqual({
    'http://hl7.org/fhir/sid/ndc': [
      '0002-3227-30',
      '50090-347-12',
      '60575-4112-1',
      '0093-1048-01',
      '68180-513-01',
      '68180-0513-1',
    ],
    'urn:medvec:NDC': ['12345678912'],
  });
});
