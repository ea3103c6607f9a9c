import type { NoteSentence } from '@medvec/sdk';
import { tokensOf, type Token } from '@medvec/sdk/unstable';
import { hypothetical, negated, past, someoneElse, uncertain } from '../context.js';
import type { Rules } from '../rules.js';
import { scopesOf } from '../scopes.js';

export interface Section {
  /** As written. */
  heading: string;
  /** What holds of all that stands under it. */
  scope: number;
  /** The words of a heading that is no usual section, and so may name an organ. */
  organs: string[];
  /** Whether the heading that gave the scope was in capitals. */
  isLoud: boolean;
}

/** The part of a sentence that lies under one heading, without the heading. */
export interface Passage extends Pick<NoteSentence, 'tokens' | 'names'> {
  section?: Section;
  /** What holds at its start. */
  scope: number;
}

interface Heading {
  words: readonly Token[];
  /** The first token after it and its colon. */
  next: number;
  isKnown: boolean;
  isAlone: boolean;
}

const longestHeading = 8;
const withinHeading = /^[/&,-]$/;
const decoration = /^[#*_=•>[\]-]$/;
const isLoud = (words: readonly Token[]) => words.every(({ word }) => !/\p{Ll}/u.test(word.text));

/** Cuts a note at its headings. A section holds until the next heading, or a blank line after its first words. */
export function* passagesOf(rules: Rules, text: string, note: readonly NoteSentence[]): Generator<Passage> {
  let section: Section | undefined;
  /** A denial on a heading's own line ends with its sentence. */
  let ownLine = 0;
  let [isEmpty, hasRelative, previousEnd] = [true, false, 0];

  for (const sentence of note) {
    const { tokens, names } = sentence;
    const passage = (first: number, last: number): Passage => {
      const own = tokens.slice(first, last);
      const subject = own[own[0].word.lower === 'the' ? 1 : 0]?.word.lower;
      // After a relative is named, "she" may well be that relative.
      if (section && rules.patientWords.has(subject) && !(hasRelative && /^s?he$/.test(subject)))
        section.scope &= ~someoneElse;
      const scope = (section?.scope ?? 0) | ownLine;
      if (scope & someoneElse) hasRelative ||= scopesOf(rules, own, []).some((bits) => bits & someoneElse);
      isEmpty &&= own.every(({ word }) => word.kind === 'mark');
      const within = names.filter((name) => name.first >= first && name.first < last);
      const moved = within.map((name) => ({
        ...name,
        first: name.first - first,
        last: Math.min(name.last, last) - first,
      }));
      return { tokens: own, names: moved, section, scope };
    };

    if (!isEmpty && /\n[^\S\n]*\n/.test(text.slice(previousEnd, tokens[0].start))) section = undefined;
    previousEnd = tokens.at(-1)!.end;
    let first = 0;
    for (let at = 0; at < tokens.length; at++) {
      const heading = headingAt(rules, text, sentence, at);
      if (!heading) continue;
      if (first < at) yield passage(first, at);
      const scope = scopeOf(rules, heading);
      const isInner = !heading.isKnown && isSubheading(text, heading, tokens[at], section);
      const { words } = heading;
      section = {
        heading: text.slice(words[0].start, words.at(-1)!.end),
        scope: (heading.isAlone ? scope : scope & ~negated) | (isInner ? section!.scope : 0),
        organs:
          heading.isKnown || scope
            ? []
            : words.flatMap(({ word }) => (isOrgan(rules, word) ? word.lower : [])),
        isLoud: isInner ? section!.isLoud : isLoud(words),
      };
      [ownLine, isEmpty, hasRelative] = [scope & negated, true, false];
      at = (first = heading.next) - 1;
    }
    if (first < tokens.length) yield passage(first, tokens.length);
    ownLine = 0;
  }
}

const isOrgan = (rules: Rules, { kind, lower }: Token['word']) =>
  kind === 'content' && !rules.sections.has(lower);

/** Under "PAST HISTORY", "Cardiac:" starts no new section, and nor does a label that is indented or in a list. */
function isSubheading(text: string, { words }: Heading, first: Token, above?: Section): boolean {
  if (!above?.scope) return false;
  const before = text.slice(Math.max(0, first.start - 12), words[0].start);
  return (above.isLoud && !isLoud(words)) || /\n[ \t]*[-•*]? +$|\n\t+$/.test(before);
}

function headingAt(
  rules: Rules,
  text: string,
  { tokens, names }: NoteSentence,
  at: number,
): Heading | undefined {
  const startsLine = (at: number) =>
    /[\n\r]|^\0/.test(
      at > 0 ? text.slice(tokens[at - 1].end, tokens[at].start) : lineBefore(text, tokens[0]),
    );
  const isFirst = at === 0 || (tokens[at].start > tokens[at - 1].end && startsLine(at));
  // Where an export has lost its line ends, only capitals show a heading.
  if (!isFirst && !(isShouted(tokens[at]) && !isShouted(tokens[at - 1]))) return undefined;

  let first = at;
  while (decoration.test(tokens[first]?.word.text ?? '')) first++;
  const goesOn = (last: number) =>
    last < Math.min(tokens.length, first + longestHeading) &&
    (last === first || !startsLine(last)) &&
    (tokens[last].word.kind === 'mark'
      ? withinHeading.test(tokens[last].word.text) && !isDash(tokens, last)
      : /^\p{L}/u.test(tokens[last].word.text) && (isFirst || isShouted(tokens[last])));
  let last = first;
  while (goesOn(last)) last++;
  const words = tokens.slice(first, last);
  if (words.length === 0) return undefined;

  let next = last;
  const skipDecoration = () => {
    while (/^[*_#=\]]$/.test(tokens[next]?.word.text ?? '') && !startsLine(next)) next++;
  };
  skipDecoration();
  const hasColon = tokens[next]?.word.text === ':';
  const hasDash = next < tokens.length && !startsLine(next) && isDash(tokens, next);
  if (hasColon || hasDash) next++;
  skipDecoration();
  const isAlone = /^[^\S\n\r]*([\n\r]|$)/.test(text.slice(tokens[next - 1].end, tokens[next - 1].end + 80));

  const said = words.filter(({ word }) => word.kind !== 'mark');
  const isKnown = said.every(({ word }) => rules.sections.has(word.lower));
  const heading = { words, next, isKnown, isAlone };
  if (said.length === 0) return undefined;
  const isNamed = names.some((name) => name.first < last && name.last > first);
  if (!hasColon) {
    if (!startsLine(at) && !hasDash) return undefined;
    // A word that a wrapped sentence or a list leaves on a line of its own is no heading.
    const isItem = first > at && /^[-•]$/.test(tokens[at].word.text);
    const isMarked = isLoud(said) || tokens[at].word.text === '#';
    const hasMore =
      next < tokens.length || /\S/.test(text.slice(tokens[next - 1].end, tokens[next - 1].end + 80));
    if (isKnown) return !isItem && (hasDash || (isAlone && hasMore)) ? heading : undefined;
    const isTitle = isAlone && hasMore && isMarked && !isNamed && !isItem && !hasDash && said.length <= 3;
    return isTitle ? heading : undefined;
  }
  if (isKnown || (said.length === 1 && rules.bodySystems.has(said[0].word.lower))) return heading;
  // "Fever: none" is a field of a form, and "Mother: asthma" or "she has: gout" the start of a statement.
  if (isNamed || (words.some(({ word }) => word.text === ',') && !isLoud(said))) return undefined;
  const scope = scopeOf(rules, heading);
  return isAlone ||
    (!scope && said.length <= 4 && !said.some(({ word }) => rules.statementStarts.has(word.lower)))
    ? heading
    : undefined;
}

/** What lies between a token and the text before it, or a NUL at the start of a note. */
function lineBefore(text: string, { start }: Token): string {
  let from = start;
  while (from > 0 && /\s/.test(text[from - 1])) from--;
  return from === 0 ? '\0' : text.slice(from, start);
}

const isShouted = ({ word }: Token) => word.text !== word.lower && /^\p{Lu}{2,}$/u.test(word.text);

/** A dash has a space after it, which a hyphen lacks. */
function isDash(tokens: readonly Token[], at: number): boolean {
  const { word, end } = tokens[at];
  return /^[–—]$/.test(word.text) || (word.text === '-' && tokens[at + 1]?.start !== end);
}

function scopeOf(rules: Rules, { words, isKnown }: Heading): number {
  const has = (list: ReadonlySet<string>) => words.some(({ word }) => list.has(word.lower));
  // The scope that the heading's own triggers leave open, as at its colon.
  const [colon] = tokensOf(':');
  const said = scopesOf(rules, [...words, { ...colon, start: words.at(-1)!.end }], []).at(-1)!;
  if (!isKnown) return said & (negated | past | hypothetical | someoneElse | uncertain);
  if (has(rules.familySections)) return someoneElse;
  return (
    (has(rules.pastSections) ? past : said & past) |
    (has(rules.supposedSections) ? hypothetical : 0) |
    (has(rules.uncertainSections) ? uncertain : 0) |
    (has(rules.negatedSections) ? negated : 0)
  );
}
