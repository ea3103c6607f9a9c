import type { NoteSentence, ReaderFinding } from '@medvec/sdk';
import type { Span, Token } from '@medvec/sdk/unstable';
import { contextOf, negated, uncertain } from '../context.js';
import type { Rules } from '../rules.js';
import { scopesOf } from '../scopes.js';
import { clausesOf } from './clauses.js';
import { passagesOf } from './sections.js';
import { hasOtherSense } from './senses.js';
import { ticksOf } from './ticks.js';

/** A finding for each name of a note, and one with `wordings` for each clause that may tell of something more. */
export function readNote(common: Rules, text: string, note: readonly NoteSentence[]): ReaderFinding[] {
  const rules = { ...common, triggers: common.triggers.inNotes() };
  const findings: ReaderFinding[] = [];
  for (const passage of passagesOf(rules, text, note)) {
    const { tokens, names, section } = passage;
    const scopes = scopesOf(rules, tokens, names, passage.scope);
    ticksOf(text, tokens).forEach((said, at) => {
      if (said !== 0) scopes[at] = said < 0 ? scopes[at] | negated : scopes[at] & ~negated;
    });
    const findingOf = ({ first, last }: Span, at = first): ReaderFinding => ({
      start: tokens[first].start,
      end: tokens[last - 1].end,
      // "No concern for sepsis" is a denial, and no doubt.
      ...contextOf(scopes[at] & negated ? scopes[at] & ~uncertain : scopes[at]),
      section: section?.heading,
    });

    const own: ReaderFinding[] = [];
    const ignored: Span[] = [];
    for (const name of names) {
      if (hasOtherSense(rules, tokens, name)) ignored.push(name);
      else own.push(findingOf(name, (fieldOf(name, tokens, names) ?? name).first));
    }
    for (const { wordings, ...span } of clausesOf(rules, passage, scopes, ignored))
      own.push({ ...findingOf(span), wordings });
    findings.push(...own.sort((a, b) => a.start - b.start));
  }
  return findings;
}

/** In "Fever: no fever today", the label says only what its field does. */
function fieldOf(
  { last, concept }: NoteSentence['names'][number],
  tokens: readonly Token[],
  names: NoteSentence['names'],
) {
  if (concept === undefined || tokens[last]?.word.text !== ':') return undefined;
  return names.find((other) => other.first > last && other.concept === concept);
}
