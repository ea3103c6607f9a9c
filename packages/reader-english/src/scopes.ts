import { wordSet, type Span, type Token } from '@medvec/sdk/unstable';
import { everything, hypothetical, negated, past, someoneElse, uncertain } from './context.js';
import type { Rules } from './rules.js';
import type { Trigger } from './triggers.js';

/** Further bits of a scope: the token is part of a denial's trigger, or of one that closes a denial. */
export const denying = 16;
export const closing = 32;
/** The token is part of a trigger that gives any context. */
export const cue = 128;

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
  /** Whether a word that could be denied has come since the last trigger, and whether a mention has. */
  let [hasObject, hasMention] = [false, false];
  /** The last denial was of a verb, which takes no list with it: "does not walk, ataxia". */
  let isOfVerb = false;
  /** What held at an opening bracket, and holds again after it. */
  let outside: number | undefined;
  /** A heading's scope outlasts "but" and a semicolon, unless it is a denial. */
  const standing = open & ~negated;
  const isDeniedList = (open & negated) > 0;
  /** The open scopes that end with their phrase. */
  let brief = 0;

  function mark(from: number, to: number, effect: number): void {
    for (let at = from; at < to; at++) scopes[at] |= effect;
  }

  function endBrief(which = brief): void {
    open = (open & ~(brief & which)) | (open & standing);
    brief &= ~which;
  }

  function apply(trigger: Trigger, at: number): void {
    const { lower } = tokens[at].word;
    const next = at + trigger.length;
    const isLast = trigger.either > 0 && !isNamed[next] && endsItem(rules, tokens[next]);
    const backward = trigger.backward | (isLast ? trigger.either : 0);
    const isFirst = trigger.opening > 0 && !isNamed.subarray(clause, at).includes(1);
    const forward = trigger.forward | (isLast ? 0 : trigger.either) | (isFirst ? trigger.opening : 0);
    if (backward) {
      const from = trigger.isAdjacent
        ? (mentions.find(({ last }) => last === at)?.first ?? at)
        : itemStart(rules, tokens, at, clause, isNamed);
      // "The test for influenza was negative" settles what was only supposed.
      if (backward & negated) for (let own = from; own < at; own++) scopes[own] &= ~(brief & hypothetical);
      mark(from, at, backward);
    }
    if (trigger.closes & negated && (hasMention || lower !== 'for')) endBrief();
    const closes = trigger.closes === everything ? everything & ~standing : trigger.closes;
    if (trigger.isBrief) brief |= forward & ~(open & ~brief & ~closes);
    else brief &= ~forward;
    open = (open & ~closes) | forward;
    if (trigger.closes & negated && lower !== 'with') clause = next;
    if (forward & negated)
      [hasObject, isOfVerb] = [false, /^(not|\w+nt)$/.test(lower) && mentions.length > 0];
    if (forward) hasMention = false;
    const denies = (forward | backward) & negated;
    mark(at, next, denies ? (open & ~negated) | denying : open | (trigger.closes & negated ? closing : 0));
    if (forward | backward) mark(at, next, cue);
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
      apply(trigger, at);
      at += trigger.length;
      continue;
    }
    const startsItem =
      tokens[at].followsShortLine && !mentions.some(({ first, last }) => first < at && at < last);
    if (hasObject && (startsItem || (!isNamed[at] && startsStatement(rules, tokens, at)))) {
      if (open & negated) clause = at;
      if (!(startsItem && isDeniedList)) open &= ~negated;
      if (hasMention) endBrief();
    }
    const mayPart = !hasMention || tokens[at - 1].word.text === ',';
    if (open & negated && mayPart && isDefinite(rules, tokens, at, isNamed)) open &= ~negated;
    if (isOfVerb && !hasMention && endsList(tokens, at)) open &= ~negated;
    if (brief && !isNamed[at] && (lower === ',' || rules.conjunctions.has(lower))) {
      if (!hasMention && lower !== 'or') endBrief();
      // "Possible gout, hypertension" doubts only the first.
      else if (endsList(tokens, at)) endBrief(uncertain);
    }
    if (lower === ':' && hasObject && !isHeading(tokens, at)) open &= ~(past | someoneElse) | standing;
    hasMention ||= isNamed[at] === 1;
    hasObject ||= isNamed[at] === 1 || lower === ',' || rules.conjunctions.has(lower);
    scopes[at++] |= open;
  }
  return scopes;
}

function triggerOutside(
  rules: Rules,
  tokens: readonly Token[],
  at: number,
  isNamed: Uint8Array,
): Trigger | undefined {
  const longest = (at: number) => {
    const trigger = rules.triggers.at(tokens, at);
    // "No change in vision" denies a mention that starts inside what would otherwise be no denial.
    const named = trigger ? isNamed.subarray(at, at + trigger.length).indexOf(1) : -1;
    return named < 0 ? trigger : rules.triggers.at(tokens, at, at + named);
  };
  const trigger = longest(at);
  // "Is negative" looks back, but gives way to "negative for", which starts inside it and goes on.
  for (let inside = 1; trigger?.backward && inside < trigger.length; inside++) {
    const later = longest(at + inside);
    if (later?.forward && inside + later.length > trigger.length) return undefined;
  }
  return trigger;
}

/** Whether this is a comma with no "or" to come, which would make one list of what lies on both sides. */
function endsList(tokens: readonly Token[], at: number): boolean {
  return tokens[at].word.text === ',' && !tokens.slice(at).some(({ word }) => word.lower === 'or');
}

function endsItem(rules: Rules, next: Token | undefined): boolean {
  if (!next || next.followsShortLine) return true;
  const { kind, lower } = next.word;
  if (kind === 'mark') return lower !== ':';
  return /^(in|on)$|ally$/.test(lower) || rules.prepositions.has(lower) || rules.conjunctions.has(lower);
}

/** Whether a mention that is taken to exist starts here, as in "no help for her back pain". */
function isDefinite(rules: Rules, tokens: readonly Token[], at: number, isNamed: Uint8Array): boolean {
  if (at === 0 || !rules.definites.has(tokens[at].word.lower)) return false;
  const verb = tokens[at - (at > 1 && tokens[at - 1].word.lower === 'of' ? 2 : 1)].word.lower;
  if (rules.havings.has(verb) || rules.observed.has(verb) || rules.triggers.at(tokens, at - 1)?.forward)
    return false;
  for (let next = at + 1; next <= at + 3 && tokens[next]?.word.kind === 'content'; next++) {
    if (isNamed[next]) return true;
    if (rules.conjunctions.has(tokens[next].word.lower)) break;
  }
  return false;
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
