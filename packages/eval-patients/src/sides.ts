import {
  countOf,
  indexKeys,
  InputError,
  isInputError,
  Gate,
  SourceName,
  type ConceptSource,
  type Services,
} from '@medvec/sdk';

export const sourceOption = SourceName('The source whose patients are scored.');

/** A score of fewer patients would say more about them than about the vectors. */
export const fewestPatients = new Gate().minPatients;

/** The source, if it has patients whom training did not see. With `orLater`, events from `until` on will do. */
export async function openSource({ sources }: Services, name: string, { orLater = false } = {}) {
  const { events, vocabulary, ...source } = await sources(name);
  if (!events || !vocabulary)
    throw sourceFault(`The source "${name}" gives no patients. Name a source of claims that runs on DuckDB.`);
  if (!source.holdsOut && !(orLater && source.until !== undefined))
    throw sourceFault(`The source "${name}" has no held-out patients. Give it \`holdOut: 0.2\`.`);
  return { ...source, events, vocabulary };
}

export type PatientSource = Awaited<ReturnType<typeof openSource>>;

/** @param having What a patient needs in order to count. */
export function tooFewPatients(patients: number, side: 'held-out' | 'training', having: string): InputError {
  return sourceFault(
    `Too few ${side} patients to score: ${countOf(patients, 'patient')} with ${having}, and it takes eleven. ` +
      `${side === 'training' ? 'Lower' : 'Raise'} \`holdOut\`, or read more patients.`,
  );
}

export function isLackOfPatients(error: unknown): error is InputError {
  return isInputError(error) && error.option?.[0] === 'source';
}

function sourceFault(message: string): InputError {
  return new InputError(message, { option: ['source'] });
}

/** How often training saw each of these concepts. */
export async function countsOf(source: ConceptSource, keys: readonly string[]): Promise<number[]> {
  const vocabulary = await source.vocabulary!();
  const idOf = indexKeys(vocabulary.keys);
  return keys.map((key) => (idOf.has(key) ? vocabulary.counts[idOf.get(key)!] : 0));
}
