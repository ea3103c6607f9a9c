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

/** By the paired test. A baseline that has no queries is a constant, and level if it lies within the score's interval. */
export function standingOf(score: Score, name: string): Standing {
  const { value, interval, lowerIsBetter = false, baselines, leads } = score;
  const [low, high] =
    leads?.[name]?.interval ?? (interval ?? [value, value]).map((end) => end - baselines[name]);
  if (low <= 0 && high >= 0) return 'level with';
  return high < 0 === lowerIsBetter ? 'better than' : 'worse than';
}

/** What the user would do instead of training vectors. */
export function bestBaseline({ baselines, lowerIsBetter }: Score): string | undefined {
  const sign = lowerIsBetter ? 1 : -1;
  return Object.keys(baselines).sort((a, b) => sign * (baselines[a] - baselines[b]))[0];
}

/** `default (0.310) loses to the best baseline, counts (0.380), by 0.070 (interval 0.060 to 0.080).` */
export function baselineVerdict(contest: Contest): string | undefined {
  const [best] = contest.scores;
  const name = bestBaseline(best);
  if (name === undefined || isTooSmall(contest)) return undefined;
  const standing = standingOf(best, name);
  const verb = {
    'better than': 'beats',
    'level with': 'cannot be told apart from',
    'worse than': 'loses to',
  }[standing];
  const lead = standing !== 'level with' && best.leads?.[name];
  const ends = lead && (lead.interval.map(Math.abs).sort((a, b) => a - b) as Interval);
  const margin =
    lead && ends ? `, by ${formatScore(Math.abs(lead.value))} (interval ${formatInterval(ends)})` : '';
  return `${best.subject} (${formatScore(best.value)}) ${verb} the best baseline, ${name} (${formatScore(best.baselines[name])})${margin}.`;
}

/** `better than random (0.010) but worse than spelling (0.620)`, or nothing where there is no baseline. */
export function againstBaselines(score: Score, names = Object.keys(score.baselines)): string {
  const clauses = (['better than', 'level with', 'worse than'] as const).flatMap((standing) => {
    const some = names.filter((name) => standingOf(score, name) === standing);
    const described = some.map((name) => `${name} (${formatScore(score.baselines[name])})`);
    return some.length > 0 ? `${standing} ${listInWords(described)}` : [];
  });
  return clauses.join(clauses.length > 2 ? ', ' : ' but ');
}
