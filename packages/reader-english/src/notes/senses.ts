import type { Span, Token } from '@medvec/sdk/unstable';
import type { Rules } from '../rules.js';

/** Whether the words around a name show that it is meant in another sense. */
export function hasOtherSense(rules: Rules, tokens: readonly Token[], { first, last }: Span): boolean {
  const lower = (at: number) => tokens[at]?.word.lower ?? '';
  if (rules.institutions.has(lower(last))) return true;
  if (last > first + 1) return false;
  const around = [
    [-1, 0],
    [-2, -1, 0],
    [0, 1],
  ].map((run) => run.map((offset) => lower(first + offset)).join('_'));
  if (around.some((words) => rules.idioms.has(words))) return true;
  if (!/^\p{Lu}[\p{Lu}\d]+$/u.test(tokens[first].word.text)) return false;
  // "PSA 4.2" and "PSA was 12" give a value, as "MI in 2009" and "MI 2 years ago" do not.
  const value = [0, 1, 2, 3].map((offset) => lower(last + offset)).join(' ');
  const isMeasured = /^([:=] \d+|(of|is|was) \d{1,3} (?!day|week|month|year)|\d+ \. \d)/.test(value);
  return isMeasured || rules.measurings.has(lower(first - 1)) || rules.measurings.has(lower(last));
}
