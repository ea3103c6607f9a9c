import { Gate, type Results } from '@medvec/core';
import { contestsOf, intervalCaveat, tabulateScores, verdictOf } from '@medvec/report';
import { formatTable } from './text.js';

/** The table of scores, and which differences are real. */
export function formatScores(results: Pick<Results, 'scores' | 'differences'>): string {
  const contests = contestsOf(results.scores);
  const scores = contests.flatMap((contest) => contest.scores);
  const { header, rows } = tabulateScores(scores, Gate.open);
  const table = formatTable(
    ['evaluator', 'metric', ...header],
    scores.map(({ evaluator, metric }, row) => [evaluator, metric, ...rows[row]]),
  );
  const verdicts = contests.flatMap((contest) => {
    const verdict = verdictOf(contest, results.differences);
    return verdict ? `${contest.evaluator}, ${contest.metric}: ${verdict}` : [];
  });
  return [table, verdicts.join('\n'), scores.some((score) => score.interval) && intervalCaveat]
    .filter(Boolean)
    .join('\n\n');
}
