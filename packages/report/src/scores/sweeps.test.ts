import { expect, test } from 'vitest';
import { contestsOf } from './contests.js';
import { resultsOf, score } from './results.fixtures.js';
import { meansOf, sweepsAmong } from './sweeps.js';

test("a setting's effect is its mean over the other settings", () => {
  const values = {
    'my_svd_loss-a-b_shift-1_seed-7': 1,
    'my_svd_loss-a-b_shift-0.5_seed-7': 2,
    'my_svd_loss-c_shift-1_seed-7': 5,
    'my_svd_loss-c_shift-0.5_seed-7': 8,
    default: 100,
  };
  const scores = Object.entries(values).map(([name, value]) => score(name, value));
  const [{ name, settings }, ...more] = sweepsAmong(Object.keys(values));
  expect([name, [...settings.keys()], more]).toEqual(['my_svd', ['loss', 'shift'], []]);
  expect([...settings.get('loss').keys()]).toEqual(['a-b', 'c']);
  const means = (setting, some) => meansOf(settings.get(setting), contestsOf(resultsOf(some))[0]);
  expect([means('loss', scores), means('shift', scores)]).toEqual([
    [1.5, 6.5],
    [3, 5],
  ]);
  expect(means('loss', scores.slice(1))).toBeUndefined();
});
