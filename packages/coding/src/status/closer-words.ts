import type { Candidate } from '@medvec/sdk';
import type { WordMatcher } from './word-match.js';

/** How much likelier a concept is for fitting the words better. Chosen on rows held out of training. */
const odds = 4;
const rivals = 3;

/** A model judges a phrase as a whole. In a close call, a concept that accounts for every word goes first. */
export function preferCloserWords(
  phrase: string,
  candidates: Candidate[],
  matcher: WordMatcher,
): Candidate[] {
  const [best, second] = candidates;
  if (!second || odds * second.probability <= best.probability) return candidates;
  const own = matcher.match(phrase, best.concept);
  if (own.hasSameCore) return candidates;
  const closer = candidates.slice(1, 1 + rivals).find(({ concept, probability }) => {
    if (odds * probability <= best.probability) return false;
    const { hasSameCore, unexplained } = matcher.match(phrase, concept);
    return hasSameCore || (unexplained.length === 0 && own.unexplained.length > 0);
  });
  if (!closer) return candidates;
  // The two keep the probability that they had between them.
  const scale = (best.probability + closer.probability) / (best.probability + odds * closer.probability);
  const others = [
    { ...best, probability: scale * best.probability },
    ...candidates.slice(1).filter((other) => other !== closer),
  ];
  return [
    { ...closer, probability: scale * odds * closer.probability },
    ...others.sort((a, b) => b.probability - a.probability),
  ];
}
