import { wordsOf } from './tokens.js';
import { greekNames } from './word-forms.js';

const numbered = (names: string, first: number) =>
  names.split(' ').map((name, index) => [name, String(first + index)] as const);

const ligatures: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };
const symbols: Record<string, string> = {
  '<': 'under',
  '>': 'over',
  '<=': 'at most',
  '>=': 'at least',
  '≤': 'at most',
  '≥': 'at least',
  '↑': 'increased',
  '↓': 'decreased',
};
const numberWords = new Map(numbered('one two three four five six seven eight nine ten eleven twelve', 1));
const romanNumerals = new Map(
  numbered('i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx', 1),
);
/** These are also a pronoun, a letter, or short for "intravenous". */
const doubtfulNumerals = new Set(['i', 'v', 'x', 'iv']);
const beforeNumerals =
  /^((sub)?types?|stage|grade|class|factor|group|phase|complex|nerve|level|degree|nyha)$/;

const hasDigit = /\d/;
const hasSign = /[-+<>]|[^ -~]/;
const comparison = /[<>]=?(?= ?[.\d])|[≤≥↑↓]/g;
const comparisonInWords =
  /\b(?:(less than|lower than|below)|more than|greater than|higher than|above)(?= \d)/gi;
/** A short name and a sign after it, as in "ER+", "Rh (-)" and "HIV -ve". */
const signed = /(?<![\p{L}\p{N}])([\p{L}\p{N}]{1,20})( ?\(?)([-+−–])(ve\b)?/giu;

/**
 * A text's words, written one way where people write them in several: without accents, with Greek letters and signs
 * spelled out, and with numerals as digits.
 */
export function canonicalWords(text: string): string[] {
  const spelled = hasSign.test(text) ? spellOut(text) : text;
  const words = wordsOf(hasDigit.test(spelled) ? spellNumbers(spelled) : spelled);
  return words.map((word, at) => numberWords.get(word) ?? arabic(word, words, at) ?? word);
}

function spellNumbers(text: string): string {
  return text
    .replace(comparisonInWords, (_, less) => (less ? 'under' : 'over'))
    .replace(/\b(type|stage|grade)(?=\d)/gi, '$1 ');
}

function spellOut(text: string): string {
  return text
    .replaceAll('´', "'")
    .normalize('NFKD')
    .replace(comparison, (symbol) => ` ${symbols[symbol]} `)
    .replace(signed, spellSign)
    .toLowerCase()
    .replace(/(?<=[a-z])\p{Mn}+/gu, '')
    .replace(/[ßæœøłđı]/g, (letter) => ligatures[letter])
    .replace(/[\p{Script=Greek}\p{Mn}]+/gu, (run) =>
      // A longer run is a word of the Greek language.
      /^[α-ω]{1,2}$/.test(run)
        ? ` ${[...run].map((letter) => greekNames[letter.charCodeAt(0) - 0x3b1]).join(' ')} `
        : run,
    );
}

/** Tells a sign from a hyphen, a dash, and the plus of "pain + fever". */
function spellSign(
  ...[all, name, gap, sign, ve, at, text]: [
    string,
    string,
    string,
    string,
    string | undefined,
    number,
    string,
  ]
): string {
  const rest = text.slice(at + all.length, at + all.length + 12);
  const spelled = `${name} ${sign === '+' ? 'positive' : 'negative'} `;
  if (ve || (gap.endsWith('(') && rest.startsWith(')'))) return spelled;
  if (/^\d+$/.test(name)) return sign === '+' && !gap ? `${name} plus ` : all;
  const isMarker = /^.+[A-Z\d]/.test(name) || name.length <= 2;
  if (/^\s*($|[,;./)])/.test(rest)) return sign === '+' || isMarker || name.length <= 3 ? spelled : all;
  if (gap) return all;
  if (rest.startsWith(' ')) return sign === '+' || (isMarker && !/^ (and|or|to) /.test(rest)) ? spelled : all;
  return isMarker && (sign === '+' || /^[A-Z]{2,3}\d?[-+](?!\w)/.test(rest)) ? spelled : all;
}

/** "IIa" becomes "2a". */
function arabic(word: string, words: string[], at: number): string | undefined {
  if (word.length > 6 || !'ivx'.includes(word[0])) return undefined;
  const hasLetter = !romanNumerals.has(word);
  const numeral = hasLetter ? /^([ivx]+)[a-e]$/.exec(word)?.[1] : word;
  if (!numeral || !romanNumerals.has(numeral)) return undefined;
  const isDoubtful = doubtfulNumerals.has(numeral) || word === 'via';
  const endsName = at > 0 && at === words.length - 1 && numeral !== 'x' && word !== 'via';
  if (isDoubtful && !endsName && !beforeNumerals.test(words[at - 1] ?? '')) return undefined;
  return romanNumerals.get(numeral)! + word.slice(numeral.length);
}
