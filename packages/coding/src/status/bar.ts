import { log } from '@medvec/sdk/kernels';
import type { Claim, CodedPhrase } from '../code-phrases.js';
import type { WordMatcher } from './word-match.js';

/** How sure an answer must be to be automatic, as held-out rows have shown. */
export interface Bar {
  /** From a claim's evidence to the log odds that it is right. The last is the intercept. */
  weights: number[];
  /** The least log odds for a phrase that is a name or an example of one concept, and for any other. With null, none is enough. */
  known: number | null;
  novel: number | null;
  /** Whether a phrase that is a name, and no other concept's name or example, is automatic whatever its odds. */
  trustsNames: boolean;
}

/** Where nothing could be measured. */
export const namesOnly: Bar = { weights: [], known: null, novel: null, trustsNames: true };

/** What speaks for a claim. */
export interface Support {
  evidence: number[];
  isKnown: boolean;
  isExample: boolean;
  /** A rival concept has the phrase too. */
  isShared: boolean;
  isSoleName: boolean;
}

/** The support for each claim, or nothing where the phrase says more than its answer does. */
export function supportOf(
  phrase: string,
  { claims, uncoded, isHedged }: CodedPhrase,
  matcher: WordMatcher,
): Support[] | undefined {
  if (uncoded?.length || claims.length === 0) return undefined;
  // "Family history of stroke" may itself be a term.
  if (isHedged && !matcher.isWordingOf(phrase, claims[0].candidates[0].concept)) return undefined;
  const all = claims.map((claim) => weigh(claim, claim.text === phrase, matcher));
  return all.includes(undefined) ? undefined : (all as Support[]);
}

export function logOddsOf({ evidence }: Support, { weights }: Pick<Bar, 'weights'>): number {
  return evidence.reduce((sum, value, at) => sum + value * weights[at], weights[evidence.length]);
}

export function clears(support: Support, bar: Bar): boolean {
  if (support.isSoleName && bar.trustsNames) return true;
  const least = support.isKnown && !support.isShared ? bar.known : bar.novel;
  return least !== null && logOddsOf(support, bar) >= least;
}

function weigh(
  { text, candidates: [best, ...rivals] }: Claim,
  isWhole: boolean,
  matcher: WordMatcher,
): Support | undefined {
  const match = matcher.match(text, best.concept);
  // Examples hold few phrases that are no complaint, so they cannot teach how much a stray word may matter.
  if (match.unexplained.length > 0) return undefined;
  const isKnown = match.isName || match.repeats > 0;
  const isShared = isKnown && rivals.some(({ concept }) => matcher.isWordingOf(text, concept));
  const evidence = [
    logit(best.probability),
    logit(rivals.at(0)?.probability ?? 0),
    Number(match.isName),
    Number(isShared),
    log(1 + match.repeats),
    log(1 + match.sameWords),
    Number(match.hasSameCore),
    Number(match.holdsWording),
    Number(match.hasNameCore),
    Number(match.holdsName),
    match.synonyms,
  ];
  return {
    evidence,
    isKnown,
    isShared,
    isExample: match.repeats > 0,
    isSoleName: isWhole && match.isName && !isShared,
  };
}

/** Bounded, since a model's last thousandth says little. */
function logit(probability: number): number {
  return log((probability + 0.002) / (1.002 - Math.min(1, probability)));
}
