const hl7 = 'http://terminology.hl7.org/CodeSystem';
const hcpcs = 'www.cms.gov/Medicare/Coding/HCPCSReleaseCodeSets';
const oid = (last: string) => `urn:oid:2.16.840.1.113883.${last}`;

/** These serve both ICD-9-CM's diagnoses and its procedures. */
const icd9 = ['http://hl7.org/fhir/sid/icd-9-cm', oid('6.2')];

/** The URIs and OIDs by which FHIR names each system. All are read, and the first is written. */
export const fhirUris: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    ICD10CM: ['http://hl7.org/fhir/sid/icd-10-cm', oid('6.90')],
    ICD10: ['http://hl7.org/fhir/sid/icd-10', oid('6.3')],
    ICD10PCS: ['http://www.cms.gov/Medicare/Coding/ICD10', 'http://hl7.org/fhir/sid/icd-10-pcs', oid('6.4')],
    ICD9CM: [...icd9, `${hl7}/ICD-9CM-diagnosiscodes`, oid('6.103')],
    ICD9Proc: [...icd9, `${hl7}/ICD-9CM-procedurecodes`, oid('6.104')],
    SNOMED: ['http://snomed.info/sct', oid('6.96')],
    CPT4: ['http://www.ama-assn.org/go/cpt', oid('6.12')],
    HCPCS: [`http://${hcpcs}`, `https://${hcpcs}`, oid('6.285'), oid('6.14')],
    CDT: ['http://www.ada.org/cdt', oid('6.13')],
    RxNorm: ['http://www.nlm.nih.gov/research/umls/rxnorm', oid('6.88')],
    CVX: ['http://hl7.org/fhir/sid/cvx', oid('12.292'), oid('6.59')],
    NDC: ['http://hl7.org/fhir/sid/ndc', oid('6.69')],
    ATC: ['http://www.whocc.no/atc', oid('6.73')],
    LOINC: ['http://loinc.org', oid('6.1')],
    MedDRA: [`${hl7}/mdr`, oid('6.163')],
    CUI: ['http://www.nlm.nih.gov/research/umls', `${hl7}/umls`, oid('6.86')],
  }),
);
