import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import plugins from '@medvec/normaliser';
import { loadNormaliser, normalise, runExperiment } from 'medvec';
import { checkPlugin } from 'medvec/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { data } from './data.js';

const model = 'Xenova/all-MiniLM-L6-v2';

function psytar(folds) {
  const table = (file, text) => ({
    path: data('phrases', 'psytar', 'fold_{fold}', file),
    columns: ['concept', text],
  });
  return {
    folds,
    train: table('train.txt', 'phrase'),
    test: table('test.txt', 'phrase'),
    terminology: table('standard.txt', 'name'),
  };
}

const scoreOf = ({ scores }, subject, metric) =>
  scores.find((score) => score.subject === subject && score.metric === metric);

test('on PsyTAR the default model is calibrated, and beats a character SVM that has only the examples', async () => {
  const run = await runExperiment({ normalisers: { psytar: psytar([1, 2, 3, 4, 5]) } });
  const { value, interval } = scoreOf(run, 'psytar', 'all');
  expect(value).toBeGreaterThan(0.739);
  expect(interval[1] - interval[0]).toBeCloseTo(0.034, 2);
  expect(scoreOf(run, 'psytar', 'calibration-error').value).toBeLessThan(0.06);
});

test("AskAPatient's first fold is read with its long ids intact, and scores above a character SVM", async () => {
  const [train, validation, test] = ['train', 'validation', 'test'].map((part) => ({
    path: data('phrases', 'askapatient', `AskAPatient.fold-0.${part}.txt`),
    columns: ['concept', 'name', 'phrase'],
  }));
  const run = await runExperiment({ normalisers: { ask: { train, validation, test } } });
  expect(scoreOf(run, 'ask', 'all').n).toBe(867);
  expect(scoreOf(run, 'ask', 'all').value).toBeGreaterThan(0.836);
  expect((await run.normalisers.ask.rank(['arthrotec'], 1))[0][0].concept).toBe('3384011000036100');
});

test('an encoder from the hub improves on the default, and once saved it needs no network', async () => {
  const out = mkdtempSync(join(tmpdir(), 'medvec-encoder-'));
  onTestFinished(() => rmSync(out, { recursive: true }));
  const members = [{ use: 'ngrams' }, { use: 'encoder', model }];
  const normalisers = { plain: psytar([1]), both: { ...psytar([1]), model: { use: 'ensemble', members } } };
  const run = await runExperiment({ normalisers }, { out });
  expect(scoreOf(run, 'both', 'all').value).toBeGreaterThan(scoreOf(run, 'plain', 'all').value + 0.02);

  const { env } = await import('@huggingface/transformers');
  const fetch = vi.spyOn(env, 'fetch').mockRejectedValue(new Error('There is no network.'));
  onTestFinished(() => fetch.mockRestore());
  const phrases = ['could not nod off', 'felt like a zombie', ''];
  const saved = await loadNormaliser(join(out, 'normalisers', 'both'));
  expect(await normalise(saved, phrases)).toEqual(await normalise(run.normalisers.both, phrases));
  expect(fetch).not.toHaveBeenCalled();
});

test('the encoder passes the conformance kit', async () => {
  const encoder = plugins.find(({ name }) => name === 'encoder');
  await expect(checkPlugin(encoder, { model })).resolves.toBeUndefined();
});
