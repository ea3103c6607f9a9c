import type { Candidate } from '@medvec/sdk';
import { holds, isAbout, overlaps, type KnownMeaning, type Meaning, type KnownMeanings } from './meanings.js';

/** Which way a concept's wordings say that the phrase's topic goes: 1, −1, or 0 where they do not. */
function directionOf(known: KnownMeaning[], phrase: Meaning): number {
  if (known.every(({ direction }) => direction === 0)) return 0;
  const related = known.filter((meaning) => meaning.direction !== 0 && overlaps(meaning, phrase));
  // "More tired" is "less energy", so a name says nothing of another topic, unless it is all one word.
  const telling =
    related.length > 0 ? related : known.filter(({ isName, key }) => isName && !key.includes(' '));
  const directions = new Set(telling.map(({ direction }) => direction));
  const named = new Set(telling.filter(({ isName }) => isName).map(({ direction }) => direction));
  if (known.some(({ key }) => key === phrase.key)) return 0;
  return directions.size === 1 ? [...directions][0] : named.size === 1 ? [...named][0] : 0;
}

export function goesAgainst(phrase: Meaning, candidate: Candidate, meanings: KnownMeanings): boolean {
  return phrase.direction !== 0 && directionOf(meanings.of(candidate), phrase) === -phrase.direction;
}

/**
 * The candidates without those that go the other way. Where the best was one of them, the rest were never meant,
 * but for its opposite, which takes over their probability.
 */
export function keepDirection(
  phrase: Meaning,
  candidates: Candidate[],
  meanings: KnownMeanings,
): Candidate[] {
  const kept = candidates.filter((candidate) => !goesAgainst(phrase, candidate, meanings));
  if (phrase.direction === 0 || kept.length === 0) return kept;
  if (kept[0] === candidates[0]) {
    // "Weight went down" is "weight loss", though they share little spelling.
    const says = (candidate: Candidate) =>
      meanings
        .of(candidate)
        .some((meaning) => meaning.direction === phrase.direction && isAbout(meaning, phrase));
    const meant = kept[0].probability < 0.5 ? kept.find(says) : undefined;
    if (!meant || meant === kept[0]) return kept;
    return [{ ...meant, probability: meant.probability + kept[0].probability }];
  }
  const [best] = candidates;
  const wrong = meanings.of(best);
  const shared = [...phrase.topic].filter((stem) => wrong.some(({ topic }) => topic.has(stem)));
  const subjects = [{ ...phrase, topic: new Set(shared) }, ...wrong.filter(({ isName }) => isName)];
  const opposite = kept.find((candidate) =>
    meanings
      .of(candidate)
      .some(
        (meaning) =>
          (meaning.direction || -Number(meaning.lacks)) === phrase.direction &&
          subjects.some((subject) => holds(meaning, subject)),
      ),
  );
  return opposite ? [{ ...opposite, probability: Math.min(1, opposite.probability + best.probability) }] : [];
}
