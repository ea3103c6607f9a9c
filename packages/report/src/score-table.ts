import type { Gate, Score } from '@medvec/core';
import { formatInterval, formatScore } from './verdicts.js';

export const intervalCaveat =
  'Intervals are over queries. They leave out the variation between training seeds, which a sweep over seeds shows.';

/** A row for each score, as the terminal and the report both show it. */
export function tabulateScores(scores: Score[], gate: Gate): { header: string[]; rows: string[][] } {
  const baselines = [...new Set(scores.flatMap((score) => Object.keys(score.baselines)))];
  return {
    header: ['subject', 'score', '95% interval', 'queries', ...baselines, ''],
    rows: scores.map((score) => [
      score.subject,
      formatScore(score.value) + (score.sd === undefined ? '' : ` ± ${formatScore(score.sd)}`),
      formatInterval(score.interval),
      gate.format(score.n),
      ...baselines.map((name) =>
        Object.hasOwn(score.baselines, name) ? formatScore(score.baselines[name]) : '',
      ),
      score.tooSmall ? 'too small to judge' : '',
    ]),
  };
}
