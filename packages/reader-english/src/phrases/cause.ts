import type { Candidate } from '@medvec/sdk';
import { tokensOf } from '@medvec/sdk/unstable';
import { holds, meaningOf, overlaps, type KnownMeanings } from './meanings.js';

/** A phrase that tells of a complaint, and of what brought it on or what a drug was taken for. */
export interface Caused {
  complaint: string;
  cause: string;
}

const causeLast =
  / (?:from|after|since|due to|because of|caused by|while (?:on|taking)|(?:taking|taken|took|prescribed) (?:it |this )?for) /i;
const causeFirst =
  / (?:(?:gave|gives|giving|made|makes|making|left) (?:me|him|her)|caused|causes|causing|triggered) /i;

export function causeIn(phrase: string): Caused | undefined {
  const last = causeLast.exec(phrase);
  const match = last ?? causeFirst.exec(phrase);
  if (!match) return undefined;
  const [before, after] = [phrase.slice(0, match.index), phrase.slice(match.index + match[0].length)];
  return last ? { complaint: before, cause: after } : { complaint: after, cause: before };
}

/** Whether a concept answers to the cause alone, as a drug's does in "rash from Lipitor". */
export function namesCause({ complaint, cause }: Caused, best: Candidate, meanings: KnownMeanings): boolean {
  const [said, blamed] = [complaint, cause].map((text) => meaningOf(meanings.rules, tokensOf(text)));
  const known = meanings.of(best);
  return (
    known.some((own) => holds(blamed, own)) &&
    !known.some((own) => own.isName && overlaps(own, said)) &&
    !known.some((own) => holds(said, own))
  );
}
