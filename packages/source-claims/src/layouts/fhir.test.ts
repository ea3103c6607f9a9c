import { expect, test } from 'vitest';
import { claimsOf } from '../claims.fixtures.js';

const uris = {
  icd9: 'http://hl7.org/fhir/sid/icd-9-cm',
  icd10: 'http://hl7.org/fhir/sid/icd-10-cm',
  snomed: 'http://snomed.info/sct',
  rxNorm: 'http://www.nlm.nih.gov/research/umls/rxnorm',
  loinc: 'http://loinc.org',
};
const coded = (...codings) => ({
  coding: codings.map(([system, code, display]) => ({ system: uris[system] ?? system, code, display })),
});
const about = (resourceType, ...resources) =>
  resources.map((more) => ({ resourceType, subject: { reference: 'Patient/p' }, ...more }));
const read = (files) => claimsOf(files, { layout: 'fhir', path: '.' });

test('conditions take the preferred system, and a date from their encounter if need be', async () => {
  const recordedDate = '2020-01-31T23:30:00-05:00';
  const claims = await read({
    'any-name.ndjson': about(
      'Condition',
      {
        recordedDate,
        onsetDateTime: '1999',
        code: coded(['snomed', '44054006'], ['icd10', 'E11.22', 'Diabetes'], ['icd10', 'N18.3']),
      },
      {
        encounter: { reference: 'Encounter/e' },
        subject: { reference: 'https://example.org/Patient/p/_history/2' },
        code: coded(['urn:oid:1.2.3', 'x']),
      },
      { recordedDate, code: coded(['icd10', 'I10']), verificationStatus: coded(['status', 'refuted']) },
      { recordedDate, code: { text: 'Words only' } },
      { recordedDate, subject: { reference: 'Group/g' }, code: coded(['icd10', 'I10']) },
    ),
    '2.ndjson': about('Encounter', { id: 'e', period: { start: '2020-02-01', end: '2020-02-05' } }),
    '3.ndjson': about('Procedure', { performedDateTime: '2020-03-01', code: coded(['icd9', '36.06']) }),
    'empty.ndjson': '',
  });
  expect(await claims.events()).toEqual([
    'p 2020-01-31 ICD10CM:E11.22',
    'p 2020-01-31 ICD10CM:N18.3',
    'p 2020-02-01 oid-1.2.3:x known 2020-02-05',
    'p 2020-03-01 ICD9Proc:36.06',
  ]);
  expect((await claims.source.report()).tables[0].leftOut).toEqual({
    'filtered out': 1,
    'no code': 1,
    'no patient': 1,
  });
  expect(await claims.labels()).toEqual({ 'ICD10CM:E11.22': 'Diabetes' });
});

test('a drug may be given in place, by reference or contained', async () => {
  const authoredOn = '2020-01-01';
  const drug = (code) => coded(['rxNorm', code, `drug ${code}`]);
  const medicationReference = { reference: 'Medication/m' };
  const claims = await read({
    'MedicationRequest.ndjson': about(
      'MedicationRequest',
      { authoredOn, medicationCodeableConcept: drug('1') },
      { authoredOn, medicationReference },
      {
        authoredOn,
        medicationReference: { reference: '#c' },
        contained: [
          { id: 'b', code: drug('9') },
          { id: 'c', code: drug('3') },
        ],
      },
      { authoredOn, medicationCodeableConcept: drug('4'), doNotPerform: true },
      { authoredOn, medicationCodeableConcept: drug('5'), status: 'entered-in-error' },
    ),
    'Medication.ndjson': [{ resourceType: 'Medication', id: 'm', code: drug('2') }],
    'MedicationDispense.ndjson': about('MedicationDispense', {
      whenHandedOver: '2020-01-02',
      medicationReference,
    }),
    'MedicationAdministration.ndjson': about('MedicationAdministration', {
      effectivePeriod: { start: '2020-01-03' },
      medicationReference,
    }),
    'MedicationStatement.ndjson': about('MedicationStatement', {
      effectiveDateTime: '2020-01-04',
      dateAsserted: '2020-02-01',
      medicationReference,
    }),
  });
  expect(await claims.events()).toEqual([
    'p 2020-01-01 RxNorm:1',
    'p 2020-01-01 RxNorm:2',
    'p 2020-01-01 RxNorm:3',
    'p 2020-01-02 RxNorm:2',
    'p 2020-01-03 RxNorm:2',
    'p 2020-01-04 RxNorm:2 known 2020-02-01',
  ]);
  expect(Object.values(await claims.labels())).toEqual(['drug 1', 'drug 2', 'drug 3']);
});

test('only laboratory observations are labs, and an abnormal one is its own concept', async () => {
  const lab = {
    category: [coded(['category', 'laboratory'])],
    effectiveDateTime: '2020-01-01',
    code: coded(['loinc', '4548-4']),
  };
  const claims = await read({
    'Observation.ndjson': about(
      'Observation',
      { ...lab, interpretation: [coded(['flag', 'N'])] },
      { ...lab, interpretation: [coded(['flag', 'H'])], issued: '2020-01-02T08:00:00Z' },
      { ...lab, category: [coded(['category', 'vital-signs'])], code: coded(['loinc', '8302-2']) },
    ),
  });
  expect(await claims.events()).toEqual([
    'p 2020-01-01 LOINC:4548-4',
    'p 2020-01-01 LOINC:4548-4/H known 2020-01-02',
  ]);
});
