import type { EventKind } from '../options.js';

const snomed = { 'http://snomed.info/sct': 'SNOMED' };
/** One URI serves both ICD-9-CM's diagnoses and its procedures. */
const icd9 = 'http://hl7.org/fhir/sid/icd-9-cm';
const hcpcs = 'www.cms.gov/Medicare/Coding/HCPCSReleaseCodeSets';

/** FHIR's names for code systems, the preferred first. */
export const codeSystemUris: Record<EventKind, Record<string, string>> = {
  diagnoses: {
    'http://hl7.org/fhir/sid/icd-10-cm': 'ICD10CM',
    [icd9]: 'ICD9CM',
    ...snomed,
    'http://hl7.org/fhir/sid/icd-10': 'ICD10',
  },
  procedures: {
    'http://www.ama-assn.org/go/cpt': 'CPT4',
    [`http://${hcpcs}`]: 'HCPCS',
    [`https://${hcpcs}`]: 'HCPCS',
    'http://www.cms.gov/Medicare/Coding/ICD10': 'ICD10PCS',
    [icd9]: 'ICD9Proc',
    ...snomed,
    'http://www.ada.org/cdt': 'CDT',
  },
  drugs: {
    'http://www.nlm.nih.gov/research/umls/rxnorm': 'RxNorm',
    'http://hl7.org/fhir/sid/cvx': 'CVX',
    'http://hl7.org/fhir/sid/ndc': 'NDC',
    ...snomed,
  },
  labs: { 'http://loinc.org': 'LOINC', ...snomed },
};
