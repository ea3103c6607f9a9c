import { Gate, type Results } from '@medvec/core';
import {
  baselineVerdict,
  codeBookNotes,
  contestsOf,
  headlinesOf,
  intervalCaveat,
  tabulateScores,
  verdictOf,
} from '@medvec/report';
import { formatTable } from './text.js';

/** The table of scores, which differences are real, which embeddings saw a code book, and last how they stand against the baselines. */
export function formatScores(results: Results): string {
  const contests = contestsOf(results);
  const { header, rows } = tabulateScores(contests, results, Gate.open);
  const verdicts = contests.flatMap((contest) => {
    const verdict = verdictOf(contest);
    return verdict ? `${contest.evaluator}, ${contest.metric}: ${verdict}` : [];
  });
  const conclusions = headlinesOf(contests).flatMap((contest) => {
    const verdict = baselineVerdict(contest);
    return verdict ? `On ${contest.evaluator}, ${contest.metric}: ${verdict}` : [];
  });
  const caveat = results.scores.some((score) => score.interval) && intervalCaveat;
  return [
    formatTable(header, rows),
    verdicts.join('\n'),
    ...codeBookNotes(results),
    caveat,
    conclusions.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
