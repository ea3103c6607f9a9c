import type { Results } from '@medvec/core';
import { formatScore, listInWords } from '../wording.js';
import { contestsOf, isOfEmbeddings } from './contests.js';
import { againstBaselines } from './verdicts.js';

/** `names and hierarchy`, or nothing for an embedding that learnt from the records alone. */
export function seenBy(name: string, { embeddings }: Results): string {
  return Object.hasOwn(embeddings, name) ? listInWords(embeddings[name].seen ?? []) : '';
}

/**
 * Says which embeddings saw a code book, and sets the best of them against `spelling`: groups such as CCS follow
 * the code book, so beating an embedding that never saw it proves little.
 */
export function codeBookNotes(results: Results): string[] {
  const names = Object.keys(results.embeddings);
  const contests = contestsOf(results).filter((contest) => isOfEmbeddings(contest, results));
  const kinds = new Set(names.map((name) => seenBy(name, results)).filter(Boolean));
  return [...kinds].map((seen) => {
    const some = names.filter((name) => seenBy(name, results) === seen);
    const comparisons = contests.flatMap(({ evaluator, scores }) => {
      const best = scores.find(({ subject }) => some.includes(subject));
      if (!best || best.tooSmall || !Object.hasOwn(best.baselines, 'spelling')) return [];
      return `On ${evaluator}, ${best.subject} (${formatScore(best.value)}) is ${againstBaselines(best, ['spelling'])}.`;
    });
    return [
      `${listInWords(some, 'and', 3)} saw the codes' ${seen} as well as the records, which is an advantage on any score drawn from the same code book.`,
      ...(comparisons.length > 0
        ? ['The fair comparison there is with spelling, which reads the codes and no records.']
        : []),
      ...comparisons,
    ].join(' ');
  });
}
