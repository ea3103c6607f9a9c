import { expect, test } from 'vitest';
import { claimsOf } from '../../claims.fixtures.js';

const hl7 = 'http://terminology.hl7.org/CodeSystem';
const conceptOf = (...codings) => ({ coding: codings.map(([system, code]) => ({ system, code })) });
const about = {
  subject: { reference: 'Patient/a' },
  recordedDate: '2020-01-05',
  effectiveDateTime: '2020-01-05',
};
const condition = (...codings) => ({ resourceType: 'Condition', ...about, code: conceptOf(...codings) });
const lab = (code, more) => ({
  resourceType: 'Observation',
  ...about,
  status: 'final',
  category: [conceptOf([`${hl7}/observation-category`, 'laboratory'])],
  code: conceptOf(['http://loinc.org', code]),
  ...more,
});

async function conceptsOf(...resources) {
  const { events } = await claimsOf({ 'all.ndjson': resources }, { layout: 'fhir', path: '.' });
  return (await events()).map((line) => line.split(' ')[2]);
}

test('a code for "no value" is no concept, and does not hide the coding beside it', async () => {
  expect(
    await conceptsOf(
      condition([`${hl7}/data-absent-reason`, 'unknown']),
      condition(['http://hl7.org/fhir/data-absent-reason', 'masked']),
      condition([`${hl7}/v3-NullFlavor`, 'UNK']),
      condition(['urn:oid:2.16.840.1.113883.5.1008', 'NI']),
      condition(['http://hl7.org/fhir/uv/ips/CodeSystem/absent-unknown-uv-ips', 'no-problem-info']),
      condition(['http://snomed.info/sct', '261665006']),
      condition([`${hl7}/v3-NullFlavor`, 'OTH'], ['urn:local', 'gout']),
    ),
  ).toEqual(['local:gout']);
});

test('a test that was not performed is filtered out, but not one whose result is withheld', async () => {
  const absent = (reason) => ({ dataAbsentReason: conceptOf([`${hl7}/data-absent-reason`, reason]) });
  expect(await conceptsOf(lab('718-7', absent('not-performed')), lab('2345-7', absent('masked')))).toEqual([
    'LOINC:2345-7',
  ]);
});

test("HL7's interpretation is read wherever it stands", async () => {
  const [local, own] = [['urn:local', 'hoch'], (flag) => [`${hl7}/v3-ObservationInterpretation`, flag]];
  expect(
    await conceptsOf(
      lab('1-8', { interpretation: [conceptOf(local, own('H'))] }),
      lab('2-6', { interpretation: [conceptOf(own('H'), local)] }),
      lab('3-4', { interpretation: [conceptOf(local), conceptOf(['http://hl7.org/fhir/v2/0078', 'N'])] }),
      lab('4-2', { interpretation: [conceptOf([`${hl7}/v3-NullFlavor`, 'UNK'])] }),
    ),
  ).toEqual(['LOINC:1-8/H', 'LOINC:2-6/H', 'LOINC:3-4', 'LOINC:4-2']);
});
