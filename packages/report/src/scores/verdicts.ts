import type { Difference, Interval, Score } from '@medvec/core';
import { formatInterval, formatScore, inWords, listInWords } from '../wording.js';
import { isClear, isTooSmall, type Contest } from './contests.js';

const mostNamed = 3;

/** How the best subject stands against the others, in words, if there are paired differences. */
export function verdictOf(contest: Contest): string | undefined {
  const [best, ...others] = contest.scores;
  const leads = others.flatMap(({ subject }) => contest.leads.get(subject) ?? []);
  if (leads.length === 0) return undefined;
  if (isTooSmall(contest)) return 'There are too few queries or candidates to say which is better.';

  const describe = (some: Difference[], joint: 'and' | 'or') => {
    if (leads.length > mostNamed)
      return some.length === leads.length
        ? `the other ${inWords(some.length)}`
        : `${inWords(some.length)} of the other ${inWords(leads.length)}`;
    const [{ b, value, interval }] = some;
    const [by, ends] = best.lowerIsBetter
      ? [-value, [-interval[1], -interval[0]] satisfies Interval]
      : [value, interval];
    const names = listInWords(
      some.map(({ b }) => b),
      joint,
    );
    return `${names} (${some.length > 1 ? `${b} ` : ''}by ${formatScore(by)}, interval ${formatInterval(ends)})`;
  };
  const beaten = leads.filter(isClear);
  const level = leads.filter((lead) => !isClear(lead));
  const clauses = [
    beaten.length > 0 && `is better than ${describe(beaten, 'and')}`,
    level.length > 0 &&
      `cannot be told apart from ${
        leads.length > mostNamed
          ? listInWords(
              level.map(({ b }) => b),
              'or',
              mostNamed,
            )
          : describe(level, 'or')
      }`,
  ];
  return `${best.subject} ${clauses.filter(Boolean).join(', but ')}.`;
}

export type Standing = 'better than' | 'level with' | 'worse than';

/** A score is level with a baseline that lies within its interval. */
export function standingOf({ value, interval, lowerIsBetter = false }: Score, baseline: number): Standing {
  const [low, high] = interval ?? [value, value];
  if (low <= baseline && baseline <= high) return 'level with';
  return baseline > high === lowerIsBetter ? 'better than' : 'worse than';
}

/** `better than random (0.010) but worse than spelling (0.620)`, or nothing where there is no baseline. */
export function againstBaselines(score: Score, names = Object.keys(score.baselines)): string {
  const clauses = (['better than', 'level with', 'worse than'] as const).flatMap((standing) => {
    const some = names.filter((name) => standingOf(score, score.baselines[name]) === standing);
    const described = some.map((name) => `${name} (${formatScore(score.baselines[name])})`);
    return some.length > 0 ? `${standing} ${listInWords(described)}` : [];
  });
  return clauses.join(clauses.length > 2 ? ', ' : ' but ');
}
