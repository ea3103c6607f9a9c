import { remember, type Difference, type Interval, type Score } from '@medvec/core';

export function formatScore(value: number): string {
  return value.toFixed(3).replace(/^-(?=[0.]+$)/, '');
}

export function formatInterval(interval: Interval): string {
  return interval ? `${formatScore(interval[0])} to ${formatScore(interval[1])}` : '';
}

/** The scores of one evaluator and metric, the best first. */
export interface Contest {
  evaluator: string;
  metric: string;
  scores: Score[];
}

export function contestsOf(scores: Score[]): Contest[] {
  const contests = new Map<string, Contest>();
  for (const score of scores) {
    const { evaluator, metric } = score;
    remember(contests, JSON.stringify([evaluator, metric]), () => ({
      evaluator,
      metric,
      scores: [],
    })).scores.push(score);
  }
  for (const { scores } of contests.values())
    scores.sort((a, b) => (a.lowerIsBetter ? a.value - b.value : b.value - a.value));
  return [...contests.values()];
}

/** How the best subject stands against the others, in words, if there are paired differences. */
export function verdictOf(
  { evaluator, metric, scores }: Contest,
  differences: Difference[],
): string | undefined {
  const [best, ...others] = scores;
  const gaps = others.flatMap(({ subject }) => {
    const found = differences.find(
      (gap) =>
        gap.evaluator === evaluator && gap.metric === metric && gap.a === best.subject && gap.b === subject,
    );
    return found ?? [];
  });
  if (gaps.length === 0) return undefined;
  if (scores.some((score) => score.tooSmall))
    return 'There are too few queries or candidates to say which is better.';

  const isClear = ({ interval: [low, high] }: Difference) => low > 0 || high < 0;
  const names = (some: Difference[], type: 'conjunction' | 'disjunction') =>
    new Intl.ListFormat('en-GB', { type }).format(
      some.length > 4
        ? [...some.slice(0, 3).map(({ b }) => b), `${some.length - 3} more`]
        : some.map(({ b }) => b),
    );
  const margin = ([gap, ...rest]: Difference[]) =>
    `(${rest.length > 0 ? `${gap.b} ` : ''}by ${formatScore(gap.value)}, interval ${formatInterval(gap.interval)})`;
  const beaten = gaps.filter(isClear);
  const level = gaps.filter((gap) => !isClear(gap));
  const clauses = [
    beaten.length > 0 && `is better than ${names(beaten, 'conjunction')} ${margin(beaten)}`,
    level.length > 0 && `cannot be told apart from ${names(level, 'disjunction')} ${margin(level)}`,
  ];
  return `${best.subject} ${clauses.filter(Boolean).join(', but ')}.`;
}
