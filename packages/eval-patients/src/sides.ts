import {
  InputError,
  isInputError,
  Gate,
  message,
  requireCapability,
  SourceName,
  total,
  type Message,
  type ConceptSource,
  type Services,
} from '@medvec/sdk';
import { indexKeys, messageOf } from '@medvec/sdk/unstable';

export const sourceOption = SourceName('The source whose patients are scored.');

/** A score of fewer patients would say more about them than about the vectors. */
export const fewestPatients = new Gate().minPatients;

/** The source, if it has patients whom training did not see. With `orLater`, events from `until` on will do. */
export async function openSource(
  { sources }: Pick<Services, 'sources'>,
  name: string,
  { orLater = false } = {},
) {
  const source = withPatients(await sources(name));
  if (!source.holdsOut && !(orLater && source.until !== undefined))
    throw sourceFault(message`The source "${name}" has no held-out patients. Give it \`holdOut: 0.2\`.`);
  // The runner gives every source a vocabulary.
  return { ...source, vocabulary: source.vocabulary! };
}

function withPatients(source: ConceptSource) {
  try {
    return requireCapability(source, 'patients');
  } catch (error) {
    throw sourceFault(message`${messageOf(error)}`);
  }
}

export type PatientSource = Awaited<ReturnType<typeof openSource>>;

/** @param having What a patient needs in order to count. */
export function tooFewPatients(patients: number, side: 'held-out' | 'training', having: string): InputError {
  const advice = `${side === 'training' ? 'Lower' : 'Raise'} \`holdOut\`, or read more patients.`;
  return sourceFault(
    message`Too few ${side} patients to score: ${total(patients, 'patient')} with ${having}, and it takes eleven. ${advice}`,
  );
}

/** An error that an evaluator may give as a warning instead. */
type LackOfPatients = InputError & { warning: Message };

export function isLackOfPatients(error: unknown): error is LackOfPatients {
  return isInputError(error) && 'warning' in error;
}

function sourceFault(warning: Message): LackOfPatients {
  return Object.assign(new InputError(String(warning), { option: ['source'] }), { warning });
}

/** How often training saw each of these concepts, or in how many patients. */
export async function countsOf(
  source: ConceptSource,
  keys: readonly string[],
  what: 'mentions' | 'patients' = 'mentions',
): Promise<number[]> {
  const vocabulary = await source.vocabulary!();
  const counts = (what === 'patients' && (await source.patientsPerConcept?.())) || vocabulary.counts;
  const idOf = indexKeys(vocabulary.keys);
  return keys.map((key) => (idOf.has(key) ? counts[idOf.get(key)!] : 0));
}
