import { remember, type Gate, type Score } from '@medvec/core';
import type { Line } from '../plots.js';
import type { Contest } from './contests.js';

export interface LearningCurve {
  metric: string;
  lines: Line[];
}

const mostSubjects = 4;

/** `auc@1000` is `auc` with fewer labels. */
export function isPartial({ metric, scores }: Contest): boolean {
  return metric.includes('@') && scores[0].covered?.labels !== undefined;
}

/** Of one evaluator's contests, each metric that was measured at several numbers of labels. */
export function learningCurves(contests: Contest[], gate: Gate): LearningCurve[] {
  const labelsOf = (score: Score) => score.covered?.labels ?? 0;
  const families = new Map<string, Score[][]>();
  for (const { metric, scores } of contests)
    if (gate.passes(labelsOf(scores[0]))) remember(families, metric.split('@')[0], () => []).push(scores);

  return [...families].flatMap(([metric, steps]) => {
    if (steps.length < 2) return [];
    steps.sort(([a], [b]) => labelsOf(a) - labelsOf(b));
    const best = steps.at(-1)!.slice(0, mostSubjects);
    // By name, so that a subject has one colour in every plot.
    const subjects = best
      .map(({ subject }) => subject)
      .sort()
      .map((name) => ({
        name,
        points: steps
          .flatMap((scores) => scores.filter(({ subject }) => subject === name))
          .map((score) => ({ x: labelsOf(score), y: score.value, interval: score.interval })),
      }));
    const baselines = Object.keys(best[0].baselines).map((name) => ({
      name,
      isBaseline: true,
      points: steps.map(([score]) => ({ x: labelsOf(score), y: score.baselines[name] })),
    }));
    return { metric, lines: [...subjects, ...baselines] };
  });
}
