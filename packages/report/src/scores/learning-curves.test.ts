import { Gate } from '@medvec/core';
import { expect, test } from 'vitest';
import { contestsOf } from './contests.js';
import { learningCurves } from './learning-curves.js';
import { resultsOf, score } from './results.fixtures.js';

test('a metric is drawn against its number of labels, with its baseline, and without a small total', () => {
  const at = (metric, labels, value) =>
    score('a', value, { metric, covered: { labels }, baselines: { 'one-hot': value - 0.25 } });
  const scores = [at('auc', 900, 1), at('auc@100', 100, 0.75), at('auc@5', 5, 0.5), at('other', 900, 1)];
  expect(learningCurves(contestsOf(resultsOf(scores)), new Gate())).toMatchObject([
    {
      metric: 'auc',
      lines: [
        {
          name: 'a',
          points: [
            { x: 100, y: 0.75 },
            { x: 900, y: 1 },
          ],
        },
        {
          name: 'one-hot',
          isBaseline: true,
          points: [
            { x: 100, y: 0.5 },
            { x: 900, y: 0.75 },
          ],
        },
      ],
    },
  ]);
});
