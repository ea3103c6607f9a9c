import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';
import { checkout, readPage } from './manual.js';

async function runExample(name) {
  const { at } = project({ 'example/experiment.yaml': readPage(`examples/${name}/experiment.yaml`) });
  symlinkSync(data(), at('data'));
  const run = await runExperiment(at('example/experiment.yaml'));
  const score = (subject, evaluator) =>
    run.scores.find((each) => each.subject === subject && each.evaluator === evaluator).value;
  return { ...run, score };
}

test("npm start prints the scores, a disease's drugs and labs, and a phrase's concept", async () => {
  const { stdout } = await promisify(execFile)('npm', ['start'], { cwd: checkout });
  expect(stdout).toMatch(/groups +ndcg +default +0\.\d+/);
  expect(stdout).toMatch(
    /NDC:\d+ +[\d,]+ +metformin[^]*LOINC:[\d-]+ +[\d,]+ +HbA1c[^]*essential hypertension/,
  );
});

test('the NHDS example has the reference totals, and each trainer reaches its floor', async () => {
  const { sources, score } = await runExample('nhds');
  expect(sources.discharges).toMatchObject({ bags: 151_497, concepts: 6_348, mentions: 1_315_905 });
  for (const [subject, least] of Object.entries({ softmax: 0.26, negatives: 0.235, svd: 0.235 })) {
    expect(score(subject, 'ccs-fine'), subject).toBeGreaterThanOrEqual(least);
  }
});

test('the NAMCS example has the reference totals, and names the drugs for diabetes', async () => {
  const { sources, embeddings } = await runExample('namcs');
  expect(sources.visits).toMatchObject({ bags: 153_086, concepts: 4_324, mentions: 629_196 });
  expect(
    embeddings.default.neighbours('250.00', { system: 'Multum', k: 5 }).map(({ label }) => label),
  ).toContain('METFORMIN');
});
