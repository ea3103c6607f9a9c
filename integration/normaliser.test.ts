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

/** Half the width of the 95% interval of a share. */
const marginOf = (share, n) => 1.96 * Math.sqrt((share * (1 - share)) / n);

test('on PsyTAR the default model gains from the examples, and is about as sure as it is right', async () => {
  const folds = [1, 2, 3, 4, 5];
  const { train, ...namesOnly } = psytar(folds);
  const run = await runExperiment({ normalisers: { psytar: { train, ...namesOnly }, names: namesOnly } });
  const { value, interval, n } = scoreOf(run, 'psytar', 'all');
  expect(interval[0]).toBeGreaterThan(scoreOf(run, 'names', 'all').interval[1]);
  // The bootstrap and the binomial formula estimate the same thing. Resampling leaves the width about 3% unsure.
  expect(Math.abs((interval[1] - interval[0]) / 2 / marginOf(value, n) - 1)).toBeLessThan(0.1);
  // Chance alone leaves a gap in each of a fold's ten bins: at most that of a share among a tenth of its rows.
  const byChance = (Math.sqrt(2 / Math.PI) * marginOf(value, n / folds.length / 10)) / 1.96;
  expect(scoreOf(run, 'psytar', 'calibration-error').value).toBeLessThan(byChance + marginOf(value, n));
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
