import { wordSet, type Span, type Token } from '@medvec/sdk/text';
import { negated, past, someoneElse } from './context.js';
import type { Rules } from './rules.js';
import type { Trigger } from './triggers.js';

/** Further bits of a scope: the token is part of a denial's trigger, or of one that closes a denial. */
export const denying = 16;
export const closing = 32;

const separators = wordSet(': = ? - – —');
const longestLabel = 4;

/**
 * What the triggers of a sentence say of each of its tokens, after NegEx and ConText: a trigger holds from where
 * it stands to the end of the sentence, or to a word that closes its scope.
 * @param mentions A trigger inside one of these is part of a name, as in "migraine without aura".
 * @param open What already holds at the start, such as under the heading "Family history".
 */
export function scopesOf(
  rules: Rules,
  tokens: readonly Token[],
  mentions: readonly Span[],
  open = 0,
): Uint8Array {
  const scopes = new Uint8Array(tokens.length);
  const isNamed = new Uint8Array(tokens.length);
  for (const { first, last } of mentions) isNamed.fill(1, first, last);
  let clause = 0;
  /** Whether a word that could be denied has come since the last trigger. */
  let hasObject = false;
  /** What held at an opening bracket, and holds again after it. */
  let outside: number | undefined;

  function mark(from: number, to: number, effect: number): void {
    for (let at = from; at < to; at++) scopes[at] |= effect;
  }

  for (let at = 0; at < tokens.length;) {
    const { lower } = tokens[at].word;
    if (lower === '(') outside = open;
    else if (lower === ')') [open, outside] = [outside ?? open, undefined];
    if (!isNamed[at] && isDeniedLabel(rules, tokens, at)) {
      mark(itemStart(rules, tokens, at, clause, isNamed), at, negated);
      clause = at + (lower === '(' ? 3 : separators.has(lower) ? 2 : 1);
      mark(at, clause, denying);
      at = clause;
      continue;
    }
    const trigger = isNamed[at] ? undefined : triggerOutside(rules, tokens, at, isNamed);
    if (trigger) {
      const next = at + trigger.words.length;
      mark(itemStart(rules, tokens, at, clause, isNamed), at, trigger.backward);
      open = (open & ~trigger.closes) | trigger.forward;
      if (trigger.closes & negated && trigger.words[0] !== 'with') clause = next;
      if (trigger.forward & negated) hasObject = false;
      const denies = (trigger.forward | trigger.backward) & negated;
      mark(at, next, denies ? (open & ~negated) | denying : open | (trigger.closes & negated ? closing : 0));
      at = next;
      continue;
    }
    const startsItem =
      tokens[at].followsShortLine && !mentions.some(({ first, last }) => first < at && at < last);
    if (hasObject && (startsItem || (!isNamed[at] && startsStatement(rules, tokens, at)))) {
      if (open & negated) clause = at;
      open &= ~negated;
    }
    if (lower === ':' && hasObject && !isHeading(tokens, at)) open &= ~(past | someoneElse);
    hasObject ||= isNamed[at] === 1 || lower === ',' || rules.conjunctions.has(lower);
    scopes[at++] |= open;
  }
  return scopes;
}

/** What a line such as "Family history:" or "Denies:" says of the lines under it. Undefined for other lines. */
export function headingScope(rules: Rules, tokens: readonly Token[]): number | undefined {
  const colon = tokens.findIndex(({ word }) => word.text === ':');
  if (colon < 1 || colon > 2 * longestLabel) return undefined;
  if (colon < tokens.length - 1) return 0;
  return scopesOf(rules, tokens, [])[colon];
}

/** Whether a sentence starts with a section's short name, which a terminology may list as an acronym: "FH:". */
export function isSectionName(rules: Rules, [first, second]: readonly Token[]): boolean {
  return second?.word.text === ':' && rules.sections.has(first.word.lower);
}

function triggerOutside(
  rules: Rules,
  tokens: readonly Token[],
  at: number,
  isNamed: Uint8Array,
): Trigger | undefined {
  const trigger = rules.triggers.at(tokens, at);
  if (!trigger) return undefined;
  // "No change in vision" denies a mention that starts inside what would otherwise be no denial.
  const named = isNamed.subarray(at, at + trigger.words.length).indexOf(1);
  return named < 0 ? trigger : rules.triggers.at(tokens, at, at + named);
}

/** Whether what comes before is denied from here, as on a form: "fever: none", "HIV negative", "pain-free". */
function isDeniedLabel(rules: Rules, tokens: readonly Token[], at: number): boolean {
  if (at > 0 && tokens[at].word.text === '(') {
    const inside = tokens[at + 1]?.word.lower;
    return tokens[at + 2]?.word.text === ')' && (inside === '-' || rules.formDenials.has(inside));
  }
  if (
    at === 0 ||
    !(separators.has(tokens[at].word.lower) || rules.denialsAfterName.has(tokens[at].word.lower))
  )
    return false;
  const lower = (offset: number) => tokens[at + offset]?.word.lower ?? '';
  const endsAt = (offset: number) =>
    tokens[at + offset]?.word.kind !== 'content' || isLabel(tokens, at + offset) || lower(offset) === 'and';
  if (separators.has(lower(0))) {
    // "0" and "N" also begin a score or "N/A", so they must be all of the field.
    if (/^[:=] (0|n|false) [,;.]?$/.test(`${lower(0)} ${lower(1)} ${lower(2)}`)) return !/\d/.test(lower(3));
    if (lower(1) === 'free') return lower(2) !== 'of';
    return (
      rules.formDenials.has(lower(1)) && (endsAt(2) || (rules.afterFormDenials.has(lower(2)) && endsAt(3)))
    );
  }
  return tokens[at - 1].word.kind === 'content' && endsAt(1) && lower(1) !== '-' && lower(1) !== ':';
}

/** Whether the next field of a form starts here: "fever: no Cough: yes". */
function isLabel(tokens: readonly Token[], at: number): boolean {
  const label = tokens.slice(at, at + longestLabel);
  const colon = label.findIndex(({ word }) => word.kind === 'mark');
  const isOnNewLine = tokens[at].start > tokens[at - 1].end + 1 || /^\p{Lu}/u.test(tokens[at].word.text);
  return label[colon]?.word.text === ':' && (colon === 1 || isOnNewLine);
}

function isHeading(tokens: readonly Token[], colon: number): boolean {
  return tokens.slice(0, colon).every(({ word }) => word.text !== ':');
}

function startsStatement(rules: Rules, tokens: readonly Token[], at: number): boolean {
  const { lower } = tokens[at].word;
  if (lower === ':' || rules.statementStarts.has(lower)) return true;
  if (lower !== ',' && lower !== 'and') return false;
  const item = tokens.slice(at + 1, at + 2 + longestLabel).map(({ word }) => word.lower);
  const [own] = item.join(' ').split(/,| and /);
  const isPresent =
    own.split(' ').some((word) => rules.affirmations.has(word)) ||
    (/ (is|are|was|were) \w/.test(own) && !own.split(' ').some((word) => rules.observed.has(word)));
  const isInList = tokens.slice(at).some(({ word }) => word.lower === 'or');
  return !isInList && (rules.grades.has(item[0]) || (lower === ',' && isPresent));
}

/** How far back a trigger reaches: to the last comma, or over a whole list such as "fever, rash and cough". */
function itemStart(
  rules: Rules,
  tokens: readonly Token[],
  from: number,
  clause: number,
  isNamed: Uint8Array,
): number {
  let isList = false;
  for (let at = from - 1; at >= clause; at--) {
    const { lower } = tokens[at].word;
    if (isNamed[at]) continue;
    // In "has a cough and the rash has resolved", the cough belongs to another statement.
    if (rules.conjunctions.has(lower)) {
      if (tokens.slice(clause, at).some(({ word }) => rules.statementStarts.has(word.lower))) return at + 1;
      isList = true;
    }
    if ((lower === ':' && at < from - 1) || (lower === ',' && !isList && at < from - 1)) return at + 1;
  }
  return clause;
}
