import { bareCode, canonicalKey, canonicalSystem, systemOf } from '@medvec/codes';
import { InputError, remember } from '@medvec/core';

interface Coding {
  code: string;
  display?: string;
}

/** A FHIR R4 ValueSet that lists its codes. */
export interface ValueSet {
  resourceType: 'ValueSet';
  title?: string;
  status: 'draft';
  description: string;
  compose: { include: { system: string; concept: Coding[] }[] };
}

export interface ValueSetOptions {
  title?: string;
  /** The URIs of code systems, besides or in place of the usual ones. */
  uris?: Record<string, string>;
}

export const valueSetDescription =
  'Proposed by medvec from how concepts occur together. Review each code before use.';

const fhirUris = {
  ICD9CM: 'http://hl7.org/fhir/sid/icd-9-cm',
  ICD9Proc: 'http://hl7.org/fhir/sid/icd-9-cm',
  ICD10: 'http://hl7.org/fhir/sid/icd-10',
  ICD10CM: 'http://hl7.org/fhir/sid/icd-10-cm',
  ICD10PCS: 'http://www.cms.gov/Medicare/Coding/ICD10',
  NDC: 'http://hl7.org/fhir/sid/ndc',
  CVX: 'http://hl7.org/fhir/sid/cvx',
  CPT4: 'http://www.ama-assn.org/go/cpt',
  HCPCS: 'http://www.cms.gov/Medicare/Coding/HCPCSReleaseCodeSets',
  LOINC: 'http://loinc.org',
  RxNorm: 'http://www.nlm.nih.gov/research/umls/rxnorm',
  SNOMED: 'http://snomed.info/sct',
  CUI: 'http://www.nlm.nih.gov/research/umls',
};

/** A system with no URI gets a URN of medvec's own, as does a key that is no true code, such as one with a suffix. */
export function toValueSet(
  concepts: readonly { key: string; label: string | null }[],
  { title, uris = {} }: ValueSetOptions = {},
): ValueSet {
  if (concepts.length === 0) throw new InputError('A ValueSet needs at least one concept.');
  const uriOf = new Map(Object.entries(fhirUris));
  for (const [system, uri] of Object.entries(uris)) {
    if (!/^[a-z][\w+.-]*:\S+$/i.test(uri))
      throw new InputError(`"${uri}", given for ${system}, is not a URI.`);
    uriOf.set(canonicalSystem(system), uri);
  }
  const bySystem = new Map<string, Coding[]>();
  for (const { key, label } of concepts) {
    const system = systemOf(key);
    const uri =
      (canonicalKey(key) === key && uriOf.get(system)) ||
      `urn:medvec:${encodeURIComponent(system || 'word')}`;
    remember(bySystem, uri, () => []).push({ code: bareCode(key), ...(label && { display: label }) });
  }
  return {
    resourceType: 'ValueSet',
    ...(title && { title }),
    status: 'draft',
    description: valueSetDescription,
    compose: { include: [...bySystem].map(([system, concept]) => ({ system, concept })) },
  };
}
