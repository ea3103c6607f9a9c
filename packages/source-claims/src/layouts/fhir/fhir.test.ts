import { expect, test } from 'vitest';
import { claimsOf } from '../../claims.fixtures.js';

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

const on = (recordedDate, ...codings) => ({ recordedDate, code: coded(...codings) });
const conditions = (...resources) => ({ 'c.ndjson': about('Condition', ...resources) });

test("a system's OID means what its URI does", async () => {
  const oid = (last) => `urn:oid:2.16.840.1.113883.6.${last}`;
  const claims = await read({
    ...conditions(
      ...[
        [oid(90), 'E119'],
        [oid(103), '25000'],
        [oid(96), '44054006'],
      ].map((one) => on('2020-01-01', one)),
    ),
    'p.ndjson': about('Procedure', { performedDateTime: '2020-01-01', code: coded([oid(104), '3606']) }),
  });
  expect(await claims.bags()).toEqual(['ICD10CM:E11.9 ICD9CM:250.00 ICD9Proc:36.06 SNOMED:44054006']);
});

test('the system is chosen for the export, and a resource that lacks it is still read', async () => {
  const diabetes = [
    ['snomed', '44054006'],
    ['icd10', 'E11.9'],
  ];
  const hypertension = [
    ['snomed', '38341003'],
    ['icd10', 'I10'],
  ];
  const mostlySnomed = conditions(
    on('2020-01-01', diabetes[0]),
    on('2020-02-01', diabetes[0]),
    on('2020-03-01', ...diabetes),
    on('2020-03-01', ...hypertension),
    on('2020-03-01', ['icd10', 'J45.909']),
  );
  expect((await (await read(mostlySnomed)).bags())[0]).toBe(
    'ICD10CM:J45.909 SNOMED:38341003 SNOMED:44054006',
  );
  const mostlyIcd = conditions(
    on('2020-01-01', diabetes[0]),
    on('2020-01-01', ...diabetes),
    on('2020-01-01', ...hypertension),
    on('2020-01-01', ['icd10', 'J45.909']),
    on('2020-01-01', ['icd10', 'N18.3']),
  );
  expect(await (await read(mostlyIcd)).bags()).toEqual([
    'ICD10CM:I10 ICD10CM:J45.909 ICD10CM:N18.3 SNOMED:44054006',
  ]);
});

test('Bundles are read, with what their references point at', async () => {
  const bundle = (id) => {
    const to = (name) => ({ reference: `urn:uuid:${name}-${id}` });
    const entry = Object.entries({
      patient: { resourceType: 'Patient', id },
      group: { resourceType: 'Group' },
      visit: { resourceType: 'Encounter', period: { start: '2020-02-01', end: '2020-02-05' } },
      drug: { resourceType: 'Medication', code: coded(['rxNorm', '6809', 'metformin']) },
      own: {
        resourceType: 'Condition',
        subject: to('patient'),
        encounter: to('visit'),
        code: coded(['icd10', 'E11.9']),
      },
      theirs: { resourceType: 'Condition', subject: to('group'), ...on('2020-02-01', ['icd10', 'I10']) },
      order: {
        resourceType: 'MedicationRequest',
        subject: to('patient'),
        authoredOn: '2020-02-02',
        medicationReference: to('drug'),
      },
    }).map(([name, resource]) => ({ fullUrl: to(name).reference, resource }));
    return { entry, resourceType: 'Bundle' };
  };
  const claims = await read({
    'Ann.json': JSON.stringify(bundle('a'), null, 2),
    'Bob.json': [bundle('b')],
    'manifest.json': '{\n"output": []\n}',
    'Procedure.ndjson': about('Procedure', {
      subject: { reference: 'Patient/a' },
      performedDateTime: '2020-02-03',
      code: coded(['icd9', '36.06']),
    }),
  });
  expect(await claims.events()).toEqual([
    'a 2020-02-01 ICD10CM:E11.9 known 2020-02-05',
    'a 2020-02-02 RxNorm:6809',
    'a 2020-02-03 ICD9Proc:36.06',
    'b 2020-02-01 ICD10CM:E11.9 known 2020-02-05',
    'b 2020-02-02 RxNorm:6809',
  ]);
  expect(await claims.labels()).toEqual({ 'RxNorm:6809': 'metformin' });
  expect(JSON.stringify(claims.options)).not.toMatch(/Ann|Bob|ndjson/);
});

test.each([
  ['7 days', []],
  [undefined, ['p 2020-03-01 ICD10CM:I10 known 2020-03-31']],
  ['1 year', ['p 2019-01-01 ICD10CM:I10 known 2019-12-31', 'p 2020-03-01 ICD10CM:I10 known 2020-03-31']],
])('with the interval %s, a partial date is read if it falls within one', async (interval, expected) => {
  const dates = ['2020-03', '2019', ...Array(10).fill('2021-01-01')];
  const files = conditions(...dates.map((date) => on(date, ['icd10', 'I10'])));
  const claims = await claimsOf(files, { layout: 'fhir', path: '.', ...(interval && { interval }) });
  expect((await claims.events()).slice(0, -1)).toEqual(expected);
  expect((await claims.source.report()).tables[0].leftOut['unreadable date'] ?? 0).toBe(2 - expected.length);
});

test('a file of several types is read whole, less the drugs that were only proposed or never handed over', async () => {
  const drug = (code, more) => ({
    authoredOn: '2020-01-01',
    whenPrepared: '2020-01-01',
    medicationCodeableConcept: coded(['rxNorm', code]),
    ...more,
  });
  const claims = await read({
    'all.ndjson': [
      ...about('Condition', on('2020-01-01', ['icd10', 'I10'])),
      ...about('MedicationRequest', drug('1', { status: 'stopped' }), drug('2', { intent: 'proposal' })),
      ...about('MedicationDispense', drug('3', { status: 'completed' }), drug('4', { status: 'stopped' })),
    ],
  });
  expect(await claims.bags()).toEqual(['ICD10CM:I10 RxNorm:1 RxNorm:3']);
});

test.each([
  ['Procedure.ndjson', '<html>Sign in</html>', /Procedure.ndjson cannot be read as JSON/],
  ['Ann.json', '{\n"resourceType": "Bundle",\n"entry": [{', /Ann.json cannot be read as JSON/],
  ['p.ndjson', '{"resourceType": "PROCEDURE"}', /resourceType "PROCEDURE"/],
  ['Procedure.ndjson', '', /Procedure.ndjson is empty/],
])('%s is not passed over when it holds %j', async (name, content, message) => {
  const files = { ...conditions(on('2020-01-01', ['icd10', 'I10'])), [name]: content };
  await expect(read(files).then((claims) => claims.events())).rejects.toThrow(message);
});
