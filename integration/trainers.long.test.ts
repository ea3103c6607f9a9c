import { sumOf, vectorAt } from '@medvec/core';
import { runExperiment } from 'medvec';
import { beforeAll, describe, expect, test } from 'vitest';
import { namcs, nhds } from '../bench/data-sets.js';
import { plantPairs } from '../bench/planted-pairs.js';
import { classmates, drugLists, reasons } from '../bench/quality-scores.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

const svd = (shift) => ({ source: 'all', trainer: { use: 'svd', dimensions: 300, shift } });
const usual = {
  default: { source: 'all' },
  counts: { source: 'all', trainer: { use: 'affinity', passes: 0 } },
};

function run({ source, evaluators }, embeddings, options = {}) {
  return runExperiment({ sources: { all: source }, embeddings, evaluators }, options);
}

function score({ scores }, subject, evaluator) {
  return scores.find((each) => each.subject === subject && each.evaluator === evaluator).value;
}

describe('NHDS', () => {
  let results;
  beforeAll(async () => {
    results = await run(nhds(data), { ...usual, shift1: svd(1) });
  });

  test.each([
    ['shift1', 0.235],
    ['default', 0.305],
    ['counts', 0.285],
  ])('%s reaches a fine MRM-CCS of %d', (subject, least) => {
    expect(score(results, subject, 'groups')).toBeGreaterThanOrEqual(least);
  });
});

describe('NAMCS', () => {
  let results;
  beforeAll(async () => {
    results = await run(namcs(data), { ...usual, shift1: svd(1), shift10: svd(10) }, { threads: 2 });
  });

  test.each([
    ['shift1', [387.807, 135.274, 57.528, 47.932]],
    ['shift10', [94.11, 50.299, 27.15, 22.296]],
  ])("%s has scipy's singular values 1, 10, 100 and 300, to 1%%", (subject, expected) => {
    const { keys, vectors } = results.embeddings[subject];
    [0, 9, 99, 299].forEach((column, index) => {
      // The vectors are U · √S, so a column's squared length is its singular value.
      const value = keys.reduce((sum, _, row) => sum + vectors.get(row, column) ** 2, 0);
      expect(Math.abs(value / expected[index] - 1)).toBeLessThan(0.01);
    });
  });

  test.each([
    ['shift10', 'may-treat', 0.48],
    ['default', 'may-treat', 0.58],
    ['default', 'groups', 0.33],
    ['counts', 'groups', 0.325],
  ])('%s on %s reaches %d', (subject, evaluator, least) => {
    expect(score(results, subject, evaluator)).toBeGreaterThanOrEqual(least);
  });

  test('five threads give the same bytes as two', async () => {
    const { source } = namcs(data);
    const again = await run({ source }, { default: usual.default, shift10: svd(10) }, { threads: 5 });
    for (const [name, { vectors }] of Object.entries(again.embeddings)) {
      const [ours, earlier] = [vectors, results.embeddings[name].vectors].map(({ data }) =>
        Buffer.from(data.slice().buffer),
      );
      expect(ours.equals(earlier)).toBe(true);
    }
  });

  test('the even and odd years together beat either', async () => {
    const [even, odd] = [namcs(data, [2006, 2008, 2010]), namcs(data, [2007, 2009])];
    const split = await runExperiment({
      sources: { even: even.source, odd: odd.source },
      embeddings: { even: { source: 'even' }, odd: { source: 'odd' }, both: { source: ['even', 'odd'] } },
      evaluators: even.evaluators,
    });
    for (const evaluator of Object.keys(even.evaluators)) {
      const parts = ['even', 'odd'].map((part) => score(split, part, evaluator));
      expect(score(split, 'both', evaluator)).toBeGreaterThan(Math.max(...parts));
    }
  });
});

test('at default settings, NAMCS has no invented neighbours, and drugs are by their class and their reason', async () => {
  const { source } = namcs(data);
  const set = { source: { ...source, minPatients: 11 }, evaluators: { decoys: { use: 'decoys' } } };
  const { scores, embeddings } = await run(set, { default: usual.default });
  const { classes, uses } = await drugLists(data);
  const mean = ({ values }) => sumOf(values) / values.length;
  expect(scores.map(({ value }) => value)).toSatisfy(([among, near]) => among <= 0.015 && near <= 0.02);
  expect(mean(await classmates(embeddings.default, classes))).toBeGreaterThanOrEqual(0.47);
  expect(mean(await reasons(embeddings.default, uses))).toBeGreaterThanOrEqual(0.62);
});

test.each([1, 30])('the default vectors hide a pair that one patient has in %d bags', async (visits) => {
  const planted = await plantPairs(data, project().folder, visits);
  const unguarded = { source: 'all', trainer: { use: 'affinity', minPairPatients: 1 } };
  const { embeddings } = await run(
    { source: planted.source },
    { default: usual.default, unguarded, ...(visits === 1 && { svd: svd(1) }) },
  );
  // With 311 pairs a side, an AUC that shows nothing has a standard error of 0.023.
  expect(Math.abs(planted.auc(embeddings.default) - 0.5)).toBeLessThan(0.1);
  if (embeddings.svd) expect(planted.auc(embeddings.svd)).toBeLessThan(0.6);
  expect(planted.auc(embeddings.unguarded)).toBeGreaterThan(0.9);
});

test.each([
  ['mimic-iii', 'mimic-iii-demo'],
  ['mimic-iv', 'mimic-iv-demo'],
  ['synpuf', 'synpuf-500'],
])('the %s sample trains with no option set', async (layout, folder) => {
  const source = { use: 'claims', layout, path: data('events', folder) };
  const embedding = (await run({ source }, { default: usual.default })).embeddings.default;
  const { keys, vectors } = embedding;
  const lengths = keys.map((_, row) => Math.hypot(...vectorAt(embedding, row)));
  expect(lengths.filter((length) => Math.abs(length - 1) < 1e-5).length).toBeGreaterThan(keys.length / 2);
  expect(vectors.data.every(Number.isFinite)).toBe(true);
});
