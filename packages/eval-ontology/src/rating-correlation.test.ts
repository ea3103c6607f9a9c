import { expect, test } from 'vitest';
import { atAngles, csv, start } from './evaluating.fixtures.js';
import { ratingCorrelation } from './rating-correlation.js';

const embedding = atAngles(Object.fromEntries([0, 1, 2, 3, 4].map((id) => [`CUI:C000000${id}`, 20 * id])));
const rated = [
  [1, 9.5],
  [2, 2.5],
  [3, 2.5],
  [4, 3],
  [9, 1],
];

test.each([
  [
    'UMNSRS',
    csv(
      '"Mean","Stdev","Term1","Term2","CUI1","CUI2"',
      rated.map(([id, mean]) => `${mean},1,"a","b","C0000000","C000000${id}"`),
    ),
  ],
  [
    'a plain table',
    csv(
      'a;b;rating',
      rated.map(([id, mean]) => `CUI:C0000000;CUI:C000000${id};${String(mean).replace('.', ',')}`),
    ),
  ],
])('a case worked out on paper, from %s', async (_, ratings) => {
  // Less their mean, the ranks of the cosines are 1.5, 0.5, −0.5, −1.5, and those of the ratings 1.5, −1, −1, 0.5.
  const [score] = await (await start(ratingCorrelation, { ratings })).evaluate(embedding);
  expect(score).toMatchObject({
    metric: 'spearman',
    value: expect.closeTo(1.5 / Math.sqrt(5 * 4.5), 9),
    n: 4,
  });
  expect(score.statistic(Uint32Array.of(1, 1, 3, 3))).toBe(-1);
});

test('a rating that is no number is named by its line', async () => {
  const { concepts } = await start(ratingCorrelation, { ratings: 'a,b,rating\nX:a,X:b,1\nX:a,X:c,high\n' });
  await expect(concepts()).rejects.toThrow(':3: The rating "high"');
});
