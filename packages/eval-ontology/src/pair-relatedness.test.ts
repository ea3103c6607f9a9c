import { createEmbedding } from '@medvec/core';
import { expect, test } from 'vitest';
import { byQuery, csv, start } from './evaluating.fixtures.js';
import { pairRelatedness } from './pair-relatedness.js';

const [d1, d2, d3, s1, s2, s3] = [1, 2, 3, 4, 5, 6].map((id) => `C000000${id}`);
const known = [
  [d1, s1],
  [d2, s2],
  [d3, s3],
  [d3, 'C0000009'],
];
const mrrel = [...known.map((pair) => [...pair, 'may_treat']), [s1, d1, 'may_be_treated_by']]
  .map(
    ([subject, object, verb]) => `${object}|A1|SCUI|RO|${subject}|A2|SCUI|${verb}|R1||MED-RT|MED-RT|||N||\n`,
  )
  .join('');

test.each([
  [
    'full keys',
    csv(
      'drug,disease',
      [...known, known[0], [d1, d1]].map((pair) => pair.map((cui) => `CUI:${cui}`)),
    ),
    {},
  ],
  [
    'named columns',
    csv(
      'disease,n,drug',
      known.map(([drug, disease]) => [disease, 1, drug]),
    ),
    { columns: ['drug', 'disease'], system: 'CUI' },
  ],
  ["the paper's list", `${d1}:${s1},\r\n${d2}:${s2},\r\n${d3}:${s3},C0000009,\r\n`, {}],
  ["cui2vec's list", `Treatment\tCondition\n${d1}\t${s1},\n${d2}\t${s2},\n${d3}\t${s3},C0000009,\n`, {}],
  ['MRREL', mrrel, { relation: 'may_treat' }],
])('a case worked out on paper, from %s', async (_, pairs, options) => {
  // Two drugs lie next to each other, and 20 along the third axis from their diseases. The third drug lies next
  // to its own. So the first two seeds take each of those two drugs exactly to its disease, and take the third
  // to (−5, 0, 20), where those two diseases are nearest. The third seed moves nothing far.
  const vectors = [
    [5, 1, 0],
    [5, -1, 0],
    [-5, 0, 0],
    [5, 1, 20],
    [5, -1, 20],
    [-5, 0.5, 0],
  ];
  const embedding = createEmbedding(
    [d1, d2, d3, s1, s2, s3].map((cui) => `CUI:${cui}`),
    Float32Array.from(vectors.flat()),
    3,
  );
  const scores = await (
    await start(pairRelatedness, { pairs }, { k: 1, analogies: true, ...options })
  ).evaluate(embedding);
  expect(scores.map((score) => [score.metric, Object.values(byQuery(score))])).toEqual([
    ['neighbours', [0, 0, 1]],
    ['mean-seed', [2 / 3, 2 / 3, 1 / 3]],
    ['best-seed', [1, 1, 0]],
  ]);
  expect(scores[1]).toMatchObject({ value: expect.closeTo(5 / 9, 9), n: 3, covered: { pairs: 3 } });
});

test('each column may have a system of its own', async () => {
  const evaluator = await start(
    pairRelatedness,
    { pairs: 'drug,dx\nd03807,25000\n' },
    { system: ['Multum', 'ICD9CM'] },
  );
  expect([...(await evaluator.concepts())]).toEqual(['Multum:d03807', 'ICD9CM:250.00']);
});

test.each([
  [mrrel, {}, 'Say which `relation`'],
  [mrrel, { relation: "may_treat'" }, 'The nearest: may_treat, may_be_treated_by'],
  ['a,b\nD:a,D:b\n', { relation: 'may_treat' }, 'is not MRREL.RRF'],
  [`${d1}:${s1},\n${d2}:C00\n`, {}, ':2: Expected a CUI'],
])('a file that does not fit its options is refused (%#)', async (pairs, options, message) => {
  await expect((await start(pairRelatedness, { pairs }, options)).concepts()).rejects.toThrow(message);
});
