import { completionsOf, textOf, wordOf, type Span } from '@medvec/sdk/unstable';
import { everything } from '../context.js';
import type { Rules } from '../rules.js';
import { cue, denying } from '../scopes.js';
import type { Passage } from './sections.js';

export interface Clause extends Span {
  wordings: string[];
}

/** A longer clause is prose, in which a model would find a likeness to something in every line. */
const mostWords = 8;
/** So is a sentence of more words than this, if any of its clauses is longer than a list's items. */
const prose = { sentence: 15, clause: 4 };
const mostOrgans = 3;

interface Run {
  /** Places among the passage's tokens. */
  places: number[];
  /** The one before is an item of the same list, or what this one is said of. */
  link?: 'list' | 'subject';
}

/**
 * The clauses that have words outside any name, each with the ways to put it to a model: as it is, with its section's
 * organ, and with the words that it shares in a list.
 * @param ignored Names that are meant in another sense.
 */
export function clausesOf(rules: Rules, passage: Passage, scopes: Uint8Array, ignored: Span[]): Clause[] {
  const { tokens, names, section } = passage;
  const isNamed = new Uint8Array(tokens.length);
  for (const { first, last } of names) isNamed.fill(1, first, last);
  const runs = runsOf(rules, passage, scopes, isNamed);
  const items = runs.map(({ places }) => places.map((at) => tokens[at]));

  const organs = section?.organs.slice(0, mostOrgans) ?? [];
  const length = tokens.filter(({ word }) => word.kind !== 'mark').length;
  if (organs.length === 0 && length > prose.sentence && items.some((item) => item.length > prose.clause))
    return [];

  return runs.flatMap(({ places, link }, index) => {
    const words = places.filter((at) => tokens[at].word.kind === 'content');
    const [first, last] = [places[0], places.at(-1)! + 1];
    if (words.length > mostWords || words.every((at) => isNamed[at])) return [];
    if (words.some((at) => rules.normalWords.has(tokens[at].word.lower) && !isNamed[at])) return [];
    if (ignored.some((name) => name.first < last && name.last > first)) return [];

    const own = items[index];
    const wordings = [own];
    if (words.length <= 2 && link === 'list')
      wordings.push(...completionsOf(items.slice(index - 1, index + 1), 1));
    if (words.length <= 2 && runs[index + 1]?.link === 'list')
      wordings.push(...completionsOf(items.slice(index, index + 2), 0));
    // In "forehead with bossing", the clause before says where.
    if (link === 'subject' && items[index - 1].length <= 3) wordings.push([...own, ...items[index - 1]]);
    const lacking = organs.filter((organ) => own.every(({ word }) => word.stem !== wordOf(organ).stem));
    // In "fontanelle open and flat", it is not the head that is flat.
    const hasSubject =
      words.length === 1 && link === 'list' && items[0].length > 1 && !isNamed[runs[0].places[0]];
    const placed =
      hasSubject || lacking.length < organs.length ? [] : organs.map((organ) => `${textOf(own)} ${organ}`);
    return [{ first, last, wordings: [...wordings.map(textOf), ...placed] }];
  });
}

function runsOf(rules: Rules, { tokens }: Passage, scopes: Uint8Array, isNamed: Uint8Array): Run[] {
  const runs: Run[] = [{ places: [] }];
  tokens.forEach(({ word: { kind, lower }, start, end, followsShortLine }, at) => {
    // A mark inside a word or a number parts nothing: "low-set", "2,3".
    const isInside = tokens[at - 1]?.end === start && tokens[at + 1]?.start === end;
    const isJoiner = rules.conjunctions.has(lower) || lower === '/' || lower === '&';
    const isBreak =
      !isNamed[at] &&
      (isJoiner ||
        scopes[at] & (cue | denying) ||
        rules.clauseEnds.has(lower) ||
        (kind === 'mark' && !(isInside && (lower === '-' || /^\d/.test(tokens[at + 1].word.text)))));
    const { places } = runs.at(-1)!;
    const changes = places.length > 0 && (scopes[at] ^ scopes[places[0]]) & everything;
    if (isBreak || (!isNamed[at - 1] && followsShortLine) || changes) {
      if (places.length > 0) runs.push({ places: [] });
      if (isJoiner && runs.length > 1) runs.at(-1)!.link = 'list';
      if (/^(with|which|that)$/.test(lower) && runs.length > 1) runs.at(-1)!.link = 'subject';
    }
    if (isBreak || (!isNamed[at] && rules.qualifiers.has(lower))) return;
    if (kind === 'content' || runs.at(-1)!.places.length > 0) runs.at(-1)!.places.push(at);
  });
  for (const { places } of runs)
    while (places.length > 0 && tokens[places.at(-1)!].word.kind !== 'content') places.pop();
  return runs.filter(({ places }) => places.length > 0);
}
