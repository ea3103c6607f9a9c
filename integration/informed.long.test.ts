import { runExperiment } from 'medvec';
import { beforeAll, describe, expect, test } from 'vitest';
import { nearestSeen, tenthsOf } from '../bench/absent-codes.js';
import { byExpansion, diagnosesOf, recover } from '../bench/benchmarks/uses/recovery.js';
import { ccsGroups, namcs, nhds } from '../bench/data-sets.js';
import { plantPairs } from '../bench/planted-pairs.js';
import { classmates, drugLists } from '../bench/quality-scores.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

function run({ source, labels, evaluators }, options = {}) {
  const embeddings = { informed: { source: 'all', trainer: { use: 'informed', ...options } } };
  return runExperiment({ labels, sources: { all: source }, embeddings, evaluators });
}

const score = ({ scores }, evaluator) =>
  scores.find((each) => each.subject === 'informed' && each.evaluator === evaluator).value;
const mean = (values) => [...values].reduce((sum, value) => sum + value) / [...values].length;

test("on NAMCS, one embedding beats spelling on groups and keeps the records' may-treat", async () => {
  const results = await run(namcs(data));
  // Spelling scores 0.717. Over seeds, the first score moves by about 0.001 and the second by 0.01.
  expect(score(results, 'groups')).toBeGreaterThan(0.73);
  expect(score(results, 'may-treat')).toBeGreaterThanOrEqual(0.56);
  const { values } = await classmates(results.embeddings.informed, (await drugLists(data)).classes);
  expect(mean(values)).toBeGreaterThanOrEqual(0.58);
});

describe('on NHDS', () => {
  let results, groups;
  beforeAll(async () => {
    [results, groups] = [await run(nhds(data)), await ccsGroups(data)];
  });

  test("it beats spelling's fine MRM-CCS of 0.732", () => {
    expect(score(results, 'groups')).toBeGreaterThan(0.745);
  });

  test("three seeds recover more of a category than spelling's 0.72, and 0.32 outside their own", async () => {
    const { informed } = results.embeddings;
    const { all, distant } = await recover(byExpansion(informed), diagnosesOf(informed), groups);
    expect(mean(all.values())).toBeGreaterThan(0.74);
    // Over seeds, this moves by about 0.003.
    expect(mean(distant.values())).toBeGreaterThan(0.4);
  });

  test('diagnoses that are taken out of the records land in their category', async () => {
    const [absent] = tenthsOf(results.embeddings.informed, groups);
    const nearest = await nearestSeen(data, project().folder, absent);
    const hits = absent.map((key, index) => Number(groups.get(key) === groups.get(nearest[index])));
    // The aim is 0.8, and a tenth's share has a standard error of 0.023.
    expect(mean(hits)).toBeGreaterThan(0.8 - 2 * 0.023);
  });
});

test('it hides a pair that one patient has', async () => {
  const planted = await plantPairs(data, project().folder);
  const { embeddings } = await run({ source: planted.source, labels: namcs(data).labels });
  // With 311 pairs a side, an AUC that shows nothing has a standard error of 0.023.
  expect(Math.abs(planted.auc(embeddings.informed) - 0.5)).toBeLessThan(0.1);
});

test("it covers all of MIMIC-IV's dictionary, and places codes that no patient has", async () => {
  const source = { use: 'claims', layout: 'mimic-iv', path: data('events', 'mimic-iv-demo') };
  const { informed } = (await run({ source }, { cover: 'labels' })).embeddings;
  expect(informed.keys.filter((key) => /^ICD(9|10)CM:/.test(key))).toHaveLength(109_775);
  const nearest = (key) => informed.neighbours(key, { k: 5, system: 'ICD10CM' }).map((each) => each.key);
  for (const key of ['ICD10CM:K50.90', 'ICD10CM:E84.0', 'ICD10CM:C91.10']) {
    expect(informed.counts[informed.keys.indexOf(key)]).toBe(0);
    expect(nearest(key)[0].split('.')[0]).toBe(key.split('.')[0]);
  }
});
