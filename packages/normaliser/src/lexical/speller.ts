import { distance } from 'fastest-levenshtein';
import { likelihoodAround, type LanguageModel } from './language-model.js';

const mostSpellings = 30;

/** Replaces each word outside a vocabulary with the near spelling that the language models rank best together. */
export class Speller {
  private readonly known: ReadonlySet<string>;
  private readonly letters: Int32Array;

  /** @param vocabulary The commonest words first, since ties go to the earlier. */
  constructor(
    private readonly vocabulary: readonly string[],
    private readonly models: readonly LanguageModel[],
  ) {
    this.known = new Set(vocabulary);
    this.letters = Int32Array.from(vocabulary, lettersOf);
  }

  correct(words: readonly string[]): string[] {
    const corrected = [...words];
    words.forEach((word, position) => {
      if (this.known.has(word)) return;
      const spellings = this.nearestSpellings(word);
      if (spellings.length > 0) corrected[position] = this.bestRanked(spellings, corrected, position);
    });
    return corrected;
  }

  private nearestSpellings(word: string): string[] {
    // One edit turns a short word, a dose or a code into a different one.
    if (word.length < 4 || /\d/.test(word)) return [];
    const letters = lettersOf(word);
    let fewest = word.length < 6 ? 1 : 2;
    let nearest: string[] = [];
    for (let index = 0; index < this.letters.length; index++) {
      // An edit changes at most two of the letters that a word has, which rules out nearly all cheaply.
      if (hasMoreBits(letters ^ this.letters[index], 2 * fewest)) continue;
      const other = this.vocabulary[index];
      if (Math.abs(other.length - word.length) > fewest) continue;
      const edits = isSwap(word, other) ? 1 : distance(word, other);
      if (edits < fewest) [fewest, nearest] = [edits, []];
      if (edits === fewest) nearest.push(other);
    }
    return nearest.slice(0, mostSpellings);
  }

  /** Ranks are summed, since the likelihoods of different models are not on one scale. */
  private bestRanked(spellings: string[], words: string[], position: number): string {
    const ranks = spellings.map(() => 0);
    for (const model of this.models) {
      const likelihoods = spellings.map((word) =>
        likelihoodAround(model, words.with(position, word), position),
      );
      likelihoods.forEach(
        (own, index) => (ranks[index] += likelihoods.filter((other) => other > own).length),
      );
    }
    return spellings[ranks.indexOf(Math.min(...ranks))];
  }
}

/** A bit for each letter that the word has. */
function lettersOf(word: string): number {
  let bits = 0;
  for (let at = 0; at < word.length; at++) bits |= 1 << (word.charCodeAt(at) % 32);
  return bits;
}

function hasMoreBits(bits: number, count: number): boolean {
  for (let cleared = 0; cleared < count; cleared++) bits &= bits - 1;
  return bits !== 0;
}

/** Whether two different words differ only in the order of two neighbouring letters. */
function isSwap(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}
