import type { EventKind } from '../options/options.js';

const hl7 = 'http://terminology.hl7.org/CodeSystem';
const hcpcs = 'www.cms.gov/Medicare/Coding/HCPCSReleaseCodeSets';
const oid = (last: string) => `urn:oid:2.16.840.1.113883.${last}`;

const names: Record<string, string[]> = {
  ICD10CM: ['http://hl7.org/fhir/sid/icd-10-cm', oid('6.90')],
  ICD10: ['http://hl7.org/fhir/sid/icd-10', oid('6.3')],
  ICD10PCS: ['http://www.cms.gov/Medicare/Coding/ICD10', 'http://hl7.org/fhir/sid/icd-10-pcs', oid('6.4')],
  ICD9CM: [`${hl7}/ICD-9CM-diagnosiscodes`, oid('6.103')],
  ICD9Proc: [`${hl7}/ICD-9CM-procedurecodes`, oid('6.104')],
  SNOMED: ['http://snomed.info/sct', oid('6.96')],
  CPT4: ['http://www.ama-assn.org/go/cpt', oid('6.12')],
  HCPCS: [`http://${hcpcs}`, `https://${hcpcs}`, oid('6.285'), oid('6.14')],
  CDT: ['http://www.ada.org/cdt', oid('6.13')],
  RxNorm: ['http://www.nlm.nih.gov/research/umls/rxnorm', oid('6.88')],
  CVX: ['http://hl7.org/fhir/sid/cvx', oid('12.292'), oid('6.59')],
  NDC: ['http://hl7.org/fhir/sid/ndc', oid('6.69')],
  LOINC: ['http://loinc.org', oid('6.1')],
};

/** These serve both ICD-9-CM's diagnoses and its procedures. */
const icd9 = ['http://hl7.org/fhir/sid/icd-9-cm', oid('6.2')];

/** The system that each of FHIR's URIs and OIDs stands for. */
export function codeSystemUris(kind: EventKind): Map<string, string> {
  return new Map([
    ...Object.entries(names).flatMap(([system, uris]) => uris.map((uri) => [uri, system] as const)),
    ...icd9.map((uri) => [uri, kind === 'procedures' ? 'ICD9Proc' : 'ICD9CM'] as const),
  ]);
}

/** The usual systems of each kind of event, the preferred first. */
export const usualSystems: Record<EventKind, string[]> = {
  diagnoses: ['ICD10CM', 'ICD9CM', 'SNOMED', 'ICD10'],
  procedures: ['CPT4', 'HCPCS', 'ICD10PCS', 'ICD9Proc', 'SNOMED', 'CDT'],
  drugs: ['RxNorm', 'CVX', 'NDC', 'SNOMED'],
  labs: ['LOINC', 'SNOMED'],
};
