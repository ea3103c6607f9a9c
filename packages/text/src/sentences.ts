import { tokenAt, type Token } from './tokens.js';
import { wordSet } from './word-forms.js';

/** Text with no full stop is cut here, so that no step's cost grows with the square of a document. */
const longestSentence = 400;
const shortLine = 40;
const sentenceEnds = wordSet('. ! ? 。 ؟ ।');
const titles = wordSet('dr mr mrs ms st vs approx fig al');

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
  if (word.text === '?') {
    // In "?sepsis" and "Impression: ? sepsis", it doubts what follows.
    const isPrefix =
      sentence.length === 1 || sentence.at(-2)!.word.kind === 'mark' || sentence.at(-2)!.end < end - 1;
    if (isPrefix && (!isSpaced || /^[:,]?$/.test(sentence.at(-2)?.word.text ?? ''))) return false;
    return !/^(no|none|nil|yes|denie[sd]|[[(☐☑☒])$/u.test(next.word.lower);
  }
  if (word.text !== '.') return true;
  const before = sentence.at(-2)?.word.lower ?? '';
  if (!isSpaced) return before.length > 2 && /^\p{Lu}\p{Ll}/u.test(next.word.text);
  return !titles.has(before) && !(/^[a-z]$/.test(before) && /^\p{Ll}/u.test(next.word.text));
}
