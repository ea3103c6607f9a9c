import { textAt, valuesAt, type Json } from './fhir-files.js';

/** One of HL7's own systems, by any of its addresses since DSTU2, and by its OIDs. */
function hl7System(paths: string, oids: string[]): RegExp {
  const site = 'https?://(terminology\\.hl7\\.org/(CodeSystem|ValueSet)|(www\\.)?hl7\\.org/fhir(/\\w+)?)';
  const numbers = oids.map((oid) => `2.16.840.1.113883.${oid}`.replaceAll('.', '\\.')).join('|');
  return new RegExp(`^(${site}/(${paths})|urn:oid:(${numbers}))$`, 'i');
}

const noValue = hl7System('data-absent-reason|(v3[-/])?NullFlavor|list-empty-reason|v2[-/]0353', [
  '5.1008',
  '4.642.4.1048',
  '4.642.1.1048',
]);
/** The International Patient Summary's codes, such as `no-known-medications`. */
const absentOrUnknown = /\/absent-unknown-uv-ips$/;
/** What US Core and that summary write in SNOMED CT: unknown; no known problems; no known medications, procedures or immunisations. */
const snomedNothing = ['261665006', '160245001', '787481004', '787480003', '787482006'];

const interpretations = hl7System(
  '(v3[-/])?ObservationInterpretation|observation-interpretation|v2[-/]0078',
  ['5.83', '12.78', '18.30'],
);

/** Whether a coding says only that there is no value. `system` is medvec's name for its system, if it has one. */
export function isNoValue(coding: unknown, system?: string): boolean {
  const uri = textAt(coding, 'system') ?? '';
  if (system === 'SNOMED') return snomedNothing.includes(textAt(coding, 'code') ?? '');
  return system === undefined && (noValue.test(uri) || absentOrUnknown.test(uri));
}

/** An Observation's flag, such as `H`: HL7's if it has one, wherever that stands. A normal result has none. */
export function interpretationOf(resource: Json): string | undefined {
  const codings = valuesAt(resource, 'interpretation.coding').filter(
    (coding) => textAt(coding, 'code') !== undefined && !isNoValue(coding),
  );
  const own = codings.find((coding) => interpretations.test(textAt(coding, 'system') ?? ''));
  const flag = textAt(own ?? codings[0], 'code');
  return flag === 'N' ? undefined : flag;
}

/** The reasons for a missing result that mean that the test was not done. A masked or unknown result was still one. */
const notDone = ['not-performed', 'not-asked', 'asked-declined', 'not-applicable', 'NASK', 'NA'];

export function wasNotPerformed(resource: Json): boolean {
  return valuesAt(resource, 'dataAbsentReason.coding.code').some((code) => notDone.includes(code as string));
}
