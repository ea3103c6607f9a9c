import { expect, test } from 'vitest';
import { conceptualSimilarity } from './conceptual-similarity.js';
import { atAngles, csv, second, start } from './evaluating.fixtures.js';

const embedding = atAngles({ 'CUI:C0000001': 0, 'CUI:C0000002': 10, 'CUI:C0000003': 30, 'CUI:C0000004': 45 });
const typed = [
  ['C0000001', 'Finding'],
  ['C0000002', 'Finding'],
  ['C0000002', 'Drug'],
  ['C0000003', 'Drug'],
];
const mrsty = typed.map(([cui, type]) => `${cui}|T1|A1|${type}|AT1|256|\n`).join('');

test.each([
  ['MRSTY', mrsty, {}],
  ['a plain table', csv('cui,type', typed), { system: 'CUI' }],
])('a case worked out on paper, from %s', async (_, types, options) => {
  // The two nearest to 1 are 2 and 3; to 2 they are 1 and 3; and to 3 they are 4, which has no type, and 2.
  const scores = await (
    await start(conceptualSimilarity, { types }, { k: 2, ...options })
  ).evaluate(embedding);
  expect(scores).toMatchObject([
    { metric: 'Drug', value: expect.closeTo(second, 9), sd: 0, n: 2 },
    { metric: 'Finding', value: 1, sd: 0, n: 2 },
  ]);
});

test("the deviation is the population's", async () => {
  const types = csv('concept,type', ['CUI:C0000002,T', 'CUI:C0000001,T', 'CUI:C0000004,T']);
  const [{ value, sd }] = await (await start(conceptualSimilarity, { types }, { k: 1 })).evaluate(embedding);
  expect([value, sd]).toEqual([2 / 3, expect.closeTo(Math.SQRT2 / 3, 9)]);
});

test('`only` chooses types, and a misspelt one is named before anything is trained', async () => {
  const scores = await (
    await start(conceptualSimilarity, { types: mrsty }, { only: 'finding' })
  ).evaluate(embedding);
  expect(scores.map(({ metric }) => metric)).toEqual(['Finding']);
  const misspelt = await start(conceptualSimilarity, { types: mrsty }, { only: ['Findings'] });
  await expect(misspelt.concepts()).rejects.toThrow('The nearest: Finding; Drug');
});
