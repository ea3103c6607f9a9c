import type { Candidate } from '@medvec/sdk';
import type { Part } from './parts.js';
import { holds, isAbout, overlaps, type KnownMeanings } from './meanings.js';

/** A concept is a lack of something if this share of its wordings that speak of the thing say so. */
const leastShare = 1 / 3;

/**
 * Whether the lack is the complaint, as in "no appetite", and nothing is denied, as in "no headache".
 * The wordings of the concepts decide.
 * @param best The model's answers to the part with the words that deny it, to it without them, and to its subject.
 */
export function isLack(
  { meaning, denial }: Part,
  best: { written?: Candidate; affirmed?: Candidate; subject?: Candidate },
  meanings: KnownMeanings,
): boolean {
  const { written, affirmed, subject } = best;
  if (denial!.isCertain) return false;
  const isNamed = (candidate: Candidate | undefined, words = meaning) =>
    candidate !== undefined &&
    meanings
      .of(candidate)
      .some(
        (name) =>
          name.isName &&
          !name.lacks &&
          holds(words, name) &&
          (name.direction === 0 || name.direction === words.direction),
      );

  // "The fever did not go down" denies only what is said of the fever.
  if (denial!.subject && isNamed(subject, denial!.subject.meaning))
    return (
      meaning.key !== denial!.subject.meaning.key &&
      (meaning.direction !== 0 || !holds(denial!.subject.meaning, meaning))
    );
  // "No loss of appetite" denies the lack, and "no change in appetite" any change.
  if (!written || meaning.lacks || /^change\b/.test(meaning.key)) return false;

  const known = meanings.of(written);
  if (isNamed(affirmed)) {
    return (
      written.concept !== affirmed!.concept &&
      known.some(
        (own) =>
          own.key.split(' ').some((word) => meanings.rules.absences.has(word)) && isAbout(own, meaning),
      )
    );
  }
  const related = [isAbout, holds, overlaps]
    .map((fits) => known.filter((own) => fits(own, meaning)))
    .find((closest) => closest.length > 0);
  if (related) return related.filter(({ lacks }) => lacks).length >= leastShare * related.length;
  // With no word in common to go by, the model must be surer of the concept with the denial than without it.
  const without = affirmed?.concept === written.concept ? affirmed.probability : 0;
  return (
    (known[0]?.lacks && without > 0) || (written.probability >= 0.5 && written.probability > without + 0.1)
  );
}
