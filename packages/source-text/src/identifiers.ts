import { wordsOf } from '@medvec/sdk/unstable';

// Every pattern starts only at the start of a token, or has a bounded length, so a line takes linear time.

const letterOrDigit = String.raw`[\p{L}\p{M}\p{N}]`;
const [start, end] = [`(?<!${letterOrDigit})`, `(?!${letterOrDigit})`];
const pattern = (...choices: string[]) => new RegExp(choices.join('|'), 'giu');

const inAddress = String.raw`[\p{L}\p{M}\p{N}_.+'’-]`;
const address = pattern(
  String.raw`(?<!${inAddress})${inAddress}+@[\p{L}\p{N}-]+\.\p{L}${inAddress}*`,
  String.raw`(?<!\S)@\p{L}${inAddress}*`,
  String.raw`${start}(?:https?://|www\.)\S+`,
);

const month =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)';
const day = String.raw`\d\d?(?:st|nd|rd|th)?`;
const gap = String.raw`[\p{Pd}/., ]{0,2}`;
/** Where spaces part it, a date needs its year: "2 may be given" is none. */
const namedDate = pattern(
  String.raw`${start}${day}(?: of)?${gap}${month}${gap}(?:\d\d){1,2}(?::\d\d){0,3}${end}`,
  String.raw`${start}${month}${gap}${day}[\p{Pd}/., ]{1,2}\d{4}${end}`,
  String.raw`${start}(?:\d\d?[-/]?${month}|${month}[-/]?\d\d)${end}`,
);

/** Groups of digits as in `+1 (555) 867 5309`. It is a phone number if it has seven digits. */
const spacedNumber = pattern(
  String.raw`${start}(?<!\d[./:]|${letterOrDigit}\p{Pd})(?:(?:(?<=\+)\d|1)[\p{Pd} (.]{1,2})?\d{2,12}(?:[\p{Pd} ().]{1,3}\d{2,12}){1,7}${end}(?![\p{Pd}/:.][\p{L}\p{N}])`,
);

/** Words that punctuation joins, such as `03/04/2008`, `23:30:00` or `AB12-34567`. */
const joiner = String.raw`(?:[\p{Pd}_/.'’]|(?<=\d):(?=\d\d${end}(?!/))|(?<=\d),(?=\d{3}${end}))`;
const compound = pattern(`${start}${letterOrDigit}+(?:${joiner}${letterOrDigit}+){1,40}`);
const part = pattern(`${letterOrDigit}+`);
const quantity = /^\d{1,6}(?:[mµμunk]?g|mcg|[md]?l|cc|i?u|units?|meq|[mµμu]mol|k?cal|c?gy|hz|[cm]m|ms)$/iu;

const chromosomeBand = /^[12]?\d[pq]\d\d$/i;

const digitsIn = (text: string) => text.replace(/\P{Nd}/gu, '').length;

/** Clinical words have up to three digits, as `cyp2c19` and `ca125` do, but for doses such as `1000mg` and for `22q11`. */
function isIdentifier(word: string): boolean {
  return word.length > 3 && digitsIn(word) > 3 && !quantity.test(word) && !chromosomeBand.test(word);
}

/** Blanks the parts that have digits, where one is an id or where together they make a date or an id. */
function blankCompound(text: string): string {
  const numbered = text.match(part)!.filter((word) => digitsIn(word) > 0);
  const isSuspect =
    numbered.some(isIdentifier) ||
    numbered.filter((word) => digitsIn(word) === word.length).length > 2 ||
    text.split(/[/.]/).some((piece) => digitsIn(piece) > 5 && !quantity.test(piece));
  return isSuspect ? text.replace(part, (word) => (digitsIn(word) > 0 ? ' ' : word)) : text;
}

/** The words of a text but for its ids, dates, phone numbers and addresses, and how many words those held. */
export function plainWords(text: string): { words: string[]; identifiers: number } {
  const all = wordsOf(text);
  if (!/[\p{N}@]|:\/\/|www\./iu.test(text)) return { words: all, identifiers: 0 };
  const blanked = text
    .replace(address, ' ')
    .replace(namedDate, ' ')
    .replace(spacedNumber, (number) => (digitsIn(number) > 6 ? ' ' : number))
    .replace(compound, blankCompound);
  const words = (blanked === text ? all : wordsOf(blanked)).filter((word) => !isIdentifier(word));
  return { words, identifiers: Math.max(0, all.length - words.length) };
}
