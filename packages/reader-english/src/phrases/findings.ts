import type { ReaderFinding } from '@medvec/sdk';
import { tokensOf } from '@medvec/sdk/unstable';
import { contextOf, hypothetical, negated, past, someoneElse } from '../context.js';
import type { Rules } from '../rules.js';
import { causeIn, type Caused } from './cause.js';
import { praiseIn } from './good-news.js';
import { directionAt } from './meanings.js';
import { partsOf, type Part } from './parts.js';
import { reword } from './reword.js';

/** `part` is absent where the finding is the whole phrase. */
export type PhraseFinding = ReaderFinding & { part?: Part; caused?: Caused };

/** Besides a conjunction or a denial's trigger, these may part a phrase. Most have none, and need no more reading. */
const dividers = /^([;:+.?=–—(-]|plus|but|with|well)$/;

export function readPhrase(rules: Rules, phrase: string): PhraseFinding[] {
  const text = reword(rules, phrase);
  const isRewritten = text !== phrase;
  const tokens = tokensOf(text);
  const effects = tokens.map((_, at) => {
    const trigger = rules.triggers.at(tokens, at);
    return trigger ? trigger.forward | trigger.backward : 0;
  });
  const isDivided = tokens.some(({ word: { lower } }, at) => {
    if (effects[at] & negated) return true;
    return (
      dividers.test(lower) ||
      rules.joiners.has(lower) ||
      rules.denialsAfterName.has(lower) ||
      /^(no|not|never|hasnt|didnt|doesnt)$/.test(lower)
    );
  });
  const parts = isDivided || isRewritten || /[\r\n]/.test(text) ? partsOf(rules, text) : [];
  // The parts of another text have no offsets in the phrase.
  if (isRewritten)
    for (const part of parts) Object.assign(part, { start: 0, end: phrase.length, isReworded: true });
  if (parts.length < 2 && !parts[0]?.denial && !parts[0]?.isReworded) {
    const hasDirection = tokens.some((_, at) => directionAt(rules, tokens, at) !== 0);
    const caused = causeIn(phrase);
    const needsChoice = hasDirection || praiseIn(rules, tokens) !== undefined;
    const wordings = caused ? [phrase, caused.complaint] : needsChoice ? [phrase] : undefined;
    const scope = effects.reduce((all, effect) => all | effect, 0) & (past | hypothetical | someoneElse);
    return [{ start: 0, end: phrase.length, ...(scope > 0 && contextOf(scope)), wordings, caused }];
  }
  return parts.map((part) => {
    const { start, end, scope, text, completed, denial } = part;
    const wordings = [text, completed?.text, denial?.text, denial?.subject?.text].filter(
      (own) => own !== undefined,
    );
    return { start, end, ...contextOf(scope), wordings, part };
  });
}
