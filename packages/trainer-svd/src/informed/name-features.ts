import { log, pow } from '@medvec/sdk/kernels';
import { tally, type CodeBook } from './code-book.js';
import { constants } from './constants.js';
import { withLength, type Weights } from './sparse-rows.js';

/** For each row in turn, the TF-IDF of its name with that of its family's names added. */
export function nameFeatures({ names, families }: CodeBook): (row: number) => Weights {
  const named = names.filter((name) => name !== undefined);
  const rarities = tally(
    (function* () {
      for (const name of named) yield termsOf(name).keys();
    })(),
  );
  for (const [term, count] of rarities)
    rarities.set(term, pow(log((names.length + 1) / count), constants.rarityExponent));
  const own = (row: number) => {
    const terms = termsOf(names[row] ?? '');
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
 * hydrocodone to hydrocortisone.
 */
function termsOf(name: string): Weights {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const terms: Weights = new Map();
  for (const [place, word] of (plain.match(/[\p{L}\p{N}]+/gu) ?? []).entries()) {
    const weight = 1 / (1 + constants.wordDecay * place);
    const stem = `${word.slice(0, constants.stemLength)}-`;
    if (!terms.has(stem)) terms.set(stem, weight * Math.sqrt(constants.stemShare));
    if (!terms.has(word)) terms.set(word, weight * Math.sqrt(1 - constants.stemShare));
  }
  return terms;
}

function add(to: Weights, terms: Iterable<[string, number]>, times: number): Weights {
  for (const [term, weight] of terms) to.set(term, (to.get(term) ?? 0) + times * weight);
  return to;
}
