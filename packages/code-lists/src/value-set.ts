import { bareCode, canonicalKey, canonicalSystem, fhirUris, printedNdcs, systemOf } from '@medvec/codes';
import { InputError, remember } from '@medvec/core';
import { finalRows, type ListRow } from './list-origin.js';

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

export const valueSetDescription = 'Drafted with medvec. Review each code before use.';

/**
 * A system with no URI gets a URN of medvec's own, as does a key that is no true code, such as one with a suffix.
 * HL7 asks for an NDC as its package prints it, so one is listed in each form that it may have there.
 */
export function toValueSet(rows: readonly ListRow[], { title, uris = {} }: ValueSetOptions = {}): ValueSet {
  const concepts = finalRows(rows);
  if (concepts.length === 0) throw new InputError('A ValueSet needs at least one seed or accepted concept.');
  const uriOf = new Map([...fhirUris].map(([system, [uri]]) => [system.toUpperCase(), uri]));
  for (const [system, uri] of Object.entries(uris)) {
    if (!/^[a-z][\w+.-]*:\S+$/i.test(uri))
      throw new InputError(`"${uri}", given for ${system}, is not a URI.`);
    uriOf.set(canonicalSystem(system).toUpperCase(), uri);
  }
  const bySystem = new Map<string, Coding[]>();
  for (const { key, label } of concepts) {
    const system = systemOf(key);
    const usual =
      canonicalKey(key) === key &&
      !(fhirUris.has(system) && key.includes('/')) &&
      uriOf.get(system.toUpperCase());
    const codes = usual === fhirUris.get('NDC')![0] ? printedNdcs(bareCode(key)) : [bareCode(key)];
    const isCode = usual && codes.length > 0;
    const uri = isCode ? usual : `urn:medvec:${encodeURIComponent(system || 'word')}`;
    for (const code of isCode ? codes : [bareCode(key)])
      remember(bySystem, uri, () => []).push({ code, ...(label && { display: label }) });
  }
  return {
    resourceType: 'ValueSet',
    ...(title && { title }),
    status: 'draft',
    description: valueSetDescription,
    compose: { include: [...bySystem].map(([system, concept]) => ({ system, concept })) },
  };
}
