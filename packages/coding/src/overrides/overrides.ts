import type { Candidate } from '@medvec/sdk';
import { plainForm } from '@medvec/sdk/unstable';

/** By the key of a phrase, the concepts that it has been given. With none, it is not an event. */
export type Overrides = Map<string, Candidate[]>;

/** The same for a phrase in any case and spacing, with any apostrophe, and with or without a full stop. */
export function overrideKey(phrase: string): string {
  return plainForm(phrase)
    .replace(/[’‘`´ʼ]/g, "'")
    .replace(/(?<=\p{L}) ?[.!]$/u, '');
}
