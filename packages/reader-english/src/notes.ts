import type { NoteSentence, ReaderFinding } from '@medvec/sdk';
import { contextOf } from './context.js';
import type { Rules } from './rules.js';
import { headingScope, isSectionName, scopesOf } from './scopes.js';

/** A finding for each name of a note. A heading holds until a blank line or the next heading. */
export function readNote(rules: Rules, text: string, note: readonly NoteSentence[]): ReaderFinding[] {
  const findings: ReaderFinding[] = [];
  let [heading, previousEnd] = [0, 0];
  for (const { written, tokens, names } of note) {
    const own = headingScope(rules, written);
    if (own !== undefined || /\n\s*\n/.test(text.slice(previousEnd, written[0].start))) heading = 0;
    previousEnd = written.at(-1)!.end;
    const scopes = names.length > 0 ? scopesOf(rules, tokens, names, heading) : [];
    for (const { first, last, concept } of names) {
      if (last === 1 && isSectionName(rules, written)) continue;
      // In "Allergies: no known allergies", the label says only what its field does.
      const isLabel = concept !== undefined && tokens[last]?.word.text === ':';
      const field = isLabel && names.find((other) => other.first > last && other.concept === concept);
      const context = contextOf(scopes[field ? field.first : first]);
      findings.push({ start: tokens[first].start, end: tokens[last - 1].end, ...context });
    }
    heading = own ?? heading;
  }
  return findings;
}
