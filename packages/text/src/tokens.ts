import type { TextToken as Token, TokenSpan as Span } from '@medvec/core';
import { wordOf } from './word-forms.js';

export type { Span, Token };

/** Scripts that put no spaces between words, in which each character is a token. */
const unspaced = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{Script=${script}}`)
  .join('');
const inWord = String.raw`[\p{L}\p{M}\p{N}]`;
const letter = `[${inWord}--[${unspaced}]]`;
const token = new RegExp(`${letter}{1,100}(?:['’‘\`´′][a-zA-Z]{1,2}\\b)?|\\S\\p{M}{0,8}`, 'gv');
const word = new RegExp(String.raw`[\p{L}\p{N}]${inWord}*`, 'gu');
const wordOrDecimal = new RegExp(String.raw`${word.source}(?:\.\d+)?`, 'gu');
const apostrophes = /['’‘`´ʼ]/g;
const emoji = /[\d#*]\uFE0F?\u20E3|\p{Extended_Pictographic}|\p{Variation_Selector}/gu;

export const isUnspaced = (text: string) => unspacedCharacter.test(text);
const unspacedCharacter = new RegExp(`[${unspaced}]`, 'u');

const signs = new Map([
  ['+', 'positive'],
  ['-', 'negative'],
  ['−', 'negative'],
]);

/** A text's words and marks, each with its offsets and its forms. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (let next = tokenAt(text, 0); next; next = tokenAt(text, next.end)) tokens.push(next);
  return tokens;
}

/** Only the words, in lower case, for when no offsets are wanted. Unspaced scripts stay in runs. */
export function wordsOf(text: string): string[] {
  return joined(text).normalize('NFKC').toLowerCase().match(word) ?? [];
}

/** The words of a name as it is searched for: without accents too, and with a code such as 250.01 whole. */
export function foldedWords(text: string): string[] {
  return joined(text).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().match(wordOrDecimal) ?? [];
}

/** An apostrophe joins, so that "can't" and "cant" are one word. */
function joined(text: string): string {
  return text.replace(apostrophes, '').replace(emoji, ' ');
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

export function tokenAt(text: string, from: number): Token | undefined {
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
