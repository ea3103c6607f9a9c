import { log, pow } from '@medvec/sdk/kernels';
import { foldedWords, tally } from '@medvec/sdk/unstable';
import { placeOf, type CodeBook } from './code-book.js';
import { constants } from './constants.js';
import { withLength, type Weights } from '../sparse-rows.js';

/** For each row in turn, the TF-IDF of its name with that of its family's names added. */
export function nameFeatures({ keys, names, families }: CodeBook): (row: number) => Weights {
  // In a code book, an ending such as "itis" says less than the place does.
  const termsAt = (row: number) => termsOf(names[row] ?? '', placeOf(keys[row]) === undefined);
  const rarities = tally(
    (function* () {
      for (const row of keys.keys()) yield* termsAt(row).keys();
    })(),
  );
  for (const [term, count] of rarities)
    rarities.set(term, pow(log((names.length + 1) / count), constants.rarityExponent));
  const own = (row: number) => {
    const terms = termsAt(row);
    for (const [term, weight] of terms) terms.set(term, weight * rarities.get(term)!);
    return withLength(terms, 1);
  };

  const ofFamily = new Array<[string, number][]>(names.length);
  for (const rows of families) {
    const mean: Weights = new Map();
    if (rows.length > 1) for (const row of rows) add(mean, own(row), constants.familyName / rows.length);
    const heaviest = [...mean].sort(([, a], [, b]) => b - a).slice(0, constants.familyTerms);
    for (const row of rows) ofFamily[row] = heaviest;
  }
  return (row) => add(own(row), ofFamily[row], 1);
}

/**
 * Each word counts whole and by its start. The start alone joins "diabetes" to "diabetic", but would also join
 * hydrocodone to hydrocortisone. The generic names of a class of drugs are made to end alike, as in "pril".
 */
function termsOf(name: string, withEndings: boolean): Weights {
  const terms: Weights = new Map();
  for (const [place, word] of foldedWords(name).entries()) {
    const weight = 1 / (1 + constants.wordDecay * place);
    const stem = `${word.slice(0, constants.stemLength)}-`;
    if (!terms.has(stem)) terms.set(stem, weight * Math.sqrt(constants.stemShare));
    if (!terms.has(word)) terms.set(word, weight * Math.sqrt(1 - constants.stemShare));
    for (const length of withEndings ? constants.endingLengths : []) {
      const ending = `-${word.slice(-length)}`;
      if (word.length > length + 1 && !terms.has(ending)) terms.set(ending, weight * constants.endingWeight);
    }
  }
  return terms;
}

function add(to: Weights, terms: Iterable<[string, number]>, times: number): Weights {
  for (const [term, weight] of terms) to.set(term, (to.get(term) ?? 0) + times * weight);
  return to;
}
