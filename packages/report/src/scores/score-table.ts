import type { Gate, Results, Score } from '@medvec/core';
import { formatInterval, formatScore } from '../wording.js';
import { seenBy } from './code-book.js';
import { isOfEmbeddings, type Contest } from './contests.js';

export const intervalCaveat =
  'Intervals are over queries, or over held-out patients. They leave out the variation between training seeds, which a sweep over seeds shows.';

export function formatValue({ value, sd }: Score): string {
  return formatScore(value) + (sd === undefined ? '' : ` ± ${formatScore(sd)}`);
}

/** What a reader must know before comparing this score with another. */
export function caveatsOf({ subject, tooSmall }: Score, contest: Contest, results: Results): string {
  const seen = isOfEmbeddings(contest, results) && seenBy(subject, results);
  return [seen && `saw ${seen}`, tooSmall && 'too small to judge'].filter(Boolean).join('; ');
}

/** A row for each score. */
export function tabulateScores(
  contests: Contest[],
  results: Results,
  gate: Gate,
): { header: string[]; rows: string[][] } {
  const baselines = [...new Set(results.scores.flatMap((score) => Object.keys(score.baselines)))];
  return {
    header: ['evaluator', 'metric', 'subject', 'score', '95% interval', 'queries', ...baselines, ''],
    rows: contests.flatMap((contest) =>
      contest.scores.map((score) => [
        contest.evaluator,
        contest.metric,
        score.subject,
        formatValue(score),
        formatInterval(score.interval),
        gate.format(score.n),
        ...baselines.map((name) =>
          Object.hasOwn(score.baselines, name) ? formatScore(score.baselines[name]) : '',
        ),
        caveatsOf(score, contest, results),
      ]),
    ),
  };
}
