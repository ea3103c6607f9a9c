import { fhirUris } from '@medvec/sdk/unstable';
import type { EventKind } from '../options/options.js';

/** The system that each of FHIR's URIs and OIDs stands for. Where two share one, the kind of event tells. */
export function codeSystemUris(kind: EventKind): Map<string, string> {
  const likeliest = kind === 'procedures' ? 'ICD9Proc' : 'ICD9CM';
  const systems = [...fhirUris.keys(), likeliest];
  return new Map(systems.flatMap((system) => fhirUris.get(system)!.map((uri) => [uri, system] as const)));
}

/** The usual systems of each kind of event, the preferred first. */
export const usualSystems: Record<EventKind, string[]> = {
  diagnoses: ['ICD10CM', 'ICD9CM', 'SNOMED', 'ICD10'],
  procedures: ['CPT4', 'HCPCS', 'ICD10PCS', 'ICD9Proc', 'SNOMED', 'CDT'],
  drugs: ['RxNorm', 'CVX', 'NDC', 'SNOMED'],
  labs: ['LOINC', 'SNOMED'],
};
