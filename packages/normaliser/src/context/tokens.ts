import { wordOf, wordSet, type Word } from './word-forms.js';

export interface Token {
  word: Word;
  /** Offsets in the text, as `slice` takes them. */
  start: number;
  end: number;
  /** The line before it is too short to have been wrapped, so it starts an item of a list. */
  followsShortLine?: boolean;
}

/** The tokens from `first` up to, but not including, `last`. */
export interface Span {
  first: number;
  last: number;
}

/** Scripts that put no spaces between words, in which each character is a token. */
const unspaced = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{Script=${script}}`)
  .join('');
const letter = `[[\\p{L}\\p{M}\\p{N}]--[${unspaced}]]`;
const token = new RegExp(`${letter}{1,100}(?:['’][a-zA-Z]{1,2}\\b)?|\\S\\p{M}{0,8}`, 'gv');

export const isUnspaced = (text: string) => unspacedCharacter.test(text);
const unspacedCharacter = new RegExp(`[${unspaced}]`, 'u');

/** Text with no full stop is cut here, so that no step's cost grows with the square of a document. */
const longestSentence = 400;
const shortLine = 40;
const sentenceEnds = wordSet('. ! ? 。 ؟ ।');
const titles = wordSet('dr mr mrs ms st vs approx fig al');
const signs = new Map([
  ['+', 'positive'],
  ['-', 'negative'],
  ['−', 'negative'],
]);

export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (let next = tokenAt(text, 0); next; next = tokenAt(text, next.end)) tokens.push(next);
  return tokens;
}

export function* sentencesOf(text: string): Generator<Token[]> {
  let sentence: Token[] = [];
  for (let next = tokenAt(text, 0); next; next = tokenAt(text, next.end)) {
    const isLong = sentence.length >= longestSentence && !/\w/.test(sentence.at(-1)!.word.text);
    if (
      sentence.length > 0 &&
      (isLong || sentence.length === 2 * longestSentence || ends(sentence, next, text))
    ) {
      yield sentence;
      sentence = [];
    }
    if (sentence.length > 0 && followsShortLine(sentence.at(-1)!, next, text)) next.followsShortLine = true;
    sentence.push(next);
  }
  if (sentence.length > 0) yield sentence;
}

export function textOf(tokens: readonly Token[]): string {
  const gap = (at: number) => (at > 0 && tokens[at - 1].end !== tokens[at].start ? ' ' : '');
  return tokens.map(({ word }, at) => gap(at) + word.text).join('');
}

/** The spans that overlap none before them in the list, in the order of the text. */
export function withoutOverlaps<Found extends Span>(spans: readonly Found[]): Found[] {
  const kept: Found[] = [];
  for (const span of spans) {
    if (kept.every(({ first, last }) => span.last <= first || last <= span.first)) kept.push(span);
  }
  return kept.sort((a, b) => a.first - b.first);
}

function tokenAt(text: string, from: number): Token | undefined {
  token.lastIndex = from;
  const match = token.exec(text);
  if (!match) return undefined;
  const [start, end] = [match.index, token.lastIndex];
  const word = wordOf(match[0]);
  const sign = word.kind === 'mark' && signs.get(word.text);
  // After an acronym, as in "ER+" and "HER2-", a sign is a word. In "X-linked" it is not.
  if (
    sign &&
    /[A-Z][A-Z\d]$/.test(text.slice(Math.max(0, start - 2), start)) &&
    !/\w/.test(text[end] ?? '')
  ) {
    return { word: { ...wordOf(sign), text: word.text, lower: word.lower }, start, end };
  }
  return { word, start, end };
}

function followsShortLine({ word, end }: Token, { start }: Token, text: string): boolean {
  if (start === end || (start === end + 1 && text[end] === ' ') || !text.slice(end, start).includes('\n'))
    return false;
  const isShort = end < shortLine || text.slice(end - shortLine, end).includes('\n');
  return isShort && word.kind === 'content' && !/^(and|or|nor)$/.test(word.lower);
}

function ends(sentence: Token[], next: Token, text: string): boolean {
  const { word, end } = sentence.at(-1)!;
  const isSpaced = next.start > end;
  if (isSpaced && (next.start > end + 1 || text[end] !== ' ')) {
    const lines = text.slice(end, next.start).split(/\r\n?|\n/, 3).length;
    // A line that was only wrapped goes on in lower case.
    if (lines > 2 || (lines === 2 && !/^\p{Ll}/u.test(next.word.text) && word.text !== ',')) return true;
  }
  if (!sentenceEnds.has(word.text)) return false;
  // "Fever? No" is one statement.
  if (word.text === '?') return !/^(no|none|nil|yes|denie[sd])$/.test(next.word.lower);
  if (word.text !== '.') return true;
  const before = sentence.at(-2)?.word.lower ?? '';
  if (!isSpaced) return before.length > 2 && /^\p{Lu}\p{Ll}/u.test(next.word.text);
  return !titles.has(before) && !(/^[a-z]$/.test(before) && /^\p{Ll}/u.test(next.word.text));
}
