import { Gate, type Results } from '@medvec/core';
import { codeBookNotes, contestsOf, intervalCaveat, tabulateScores, verdictOf } from '@medvec/report';
import { formatTable } from './text.js';

/** The table of scores, which differences are real, and which embeddings had the advantage of a code book. */
export function formatScores(results: Results): string {
  const contests = contestsOf(results);
  const { header, rows } = tabulateScores(contests, results, Gate.open);
  const verdicts = contests.flatMap((contest) => {
    const verdict = verdictOf(contest);
    return verdict ? `${contest.evaluator}, ${contest.metric}: ${verdict}` : [];
  });
  const caveat = results.scores.some((score) => score.interval) && intervalCaveat;
  return [formatTable(header, rows), verdicts.join('\n'), ...codeBookNotes(results), caveat]
    .filter(Boolean)
    .join('\n\n');
}
