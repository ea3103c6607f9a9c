// An apostrophe joins, so that "can't" and "cant" are one word.
const apostrophes = /['’‘`´ʼ]/g;
const emoji = /[\d#*]\uFE0F?\u20E3|\p{Extended_Pictographic}|\p{Variation_Selector}/gu;
const word = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;

/** The runs of letters and digits in a text, in lower case. */
export function wordsOf(text: string): string[] {
  return text.replace(apostrophes, '').replace(emoji, ' ').normalize('NFKC').toLowerCase().match(word) ?? [];
}
