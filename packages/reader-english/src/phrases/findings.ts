import type { ReaderFinding } from '@medvec/sdk';
import { tokensOf } from '@medvec/sdk/text';
import { contextOf, negated } from '../context.js';
import type { Rules } from '../rules.js';
import { directionAt } from './meanings.js';
import { partsOf, type Part } from './parts.js';

/** `part` is absent where the finding is the whole phrase. */
export type PhraseFinding = ReaderFinding & { part?: Part };

/** Besides a conjunction or a denial's trigger, these may part a phrase. Most have none, and need no more reading. */
const dividers = /^([;:+.?=–—(-]|plus|but|with|well)$/;

export function readPhrase(rules: Rules, phrase: string): PhraseFinding[] {
  const tokens = tokensOf(phrase);
  const isDivided = tokens.some(({ word: { lower } }, at) => {
    const trigger = rules.triggers.at(tokens, at);
    if (trigger && (trigger.forward | trigger.backward) & negated) return true;
    return (
      dividers.test(lower) ||
      rules.joiners.has(lower) ||
      rules.denialsAfterName.has(lower) ||
      /^(no|not|never|hasnt|didnt|doesnt)$/.test(lower)
    );
  });
  const parts = isDivided || /[\r\n]/.test(phrase) ? partsOf(rules, phrase) : [];
  if (parts.length < 2 && !parts[0]?.denial && !parts[0]?.isReworded) {
    const hasDirection = tokens.some((_, at) => directionAt(rules, tokens, at) !== 0);
    return [{ start: 0, end: phrase.length, wordings: hasDirection ? [phrase] : undefined }];
  }
  return parts.map((part) => {
    const { start, end, scope, text, completed, denial } = part;
    const wordings = [text, completed?.text, denial?.text, denial?.subject?.text].filter(
      (own) => own !== undefined,
    );
    return { start, end, ...contextOf(scope), wordings, part };
  });
}
