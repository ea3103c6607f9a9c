import { readdirSync, rmSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootContainer } from '@medvec/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Transformers } from '@medvec/sdk/vectors';
import { best, examplesOf, fit, scratch, start, termsOf } from '../../normaliser.fixtures.js';

const meanings = [/head|skull/, /stomach|belly/, /ears|tinnitus/];
const data = {
  examples: examplesOf({ headache: ['head hurts'], bellyache: ['stomach hurts'] }),
  terminology: termsOf({ tinnitus: 'Tinnitus' }),
  validation: [],
};

/** Stands in for the optional package, with a dimension for each meaning. */
function fakeTransformers() {
  const fake = {
    encoded: [],
    download: vi.fn(async (name, folder) => {
      mkdirSync(join(folder, name), { recursive: true });
      writeFileSync(join(folder, name, 'config.json'), '{}');
    }),
    open: vi.fn(async () => async (texts) => {
      fake.encoded.push(...texts);
      return Float32Array.from(
        texts.flatMap((text) => meanings.map((meaning) => Number(meaning.test(text)))),
      );
    }),
  };
  const container = rootContainer.createChildContainer().register(Transformers, { useValue: fake });
  return { fake, container };
}

test('matches by meaning, and encodes a text once for all folds', async () => {
  const { fake, container } = fakeTransformers();
  const { product } = await start({ use: 'encoder', path: scratch()() }, { container });
  await product.fit(data);
  const model = await product.fit(data);
  expect(fake.encoded.toSorted()).toEqual(['head hurts', 'stomach hurts', 'tinnitus']);
  expect(await best(model, 'Skull', 'belly', 'my ears ring')).toEqual(['headache', 'bellyache', 'tinnitus']);
  expect(fake.download).not.toHaveBeenCalled();
});

test('saves the transformer with the model, and no other file of its folder', async () => {
  const { fake, container } = fakeTransformers();
  const [source, saved] = [scratch({ 'config.json': '{}', 'model.onnx': '', 'notes.txt': '' }), scratch()];
  const { product } = await start({ use: 'encoder', path: source() }, { container });
  await (await product.fit(data)).save(saved());
  rmSync(source('model.onnx'));
  expect(await best(await product.load(saved()), 'belly')).toEqual(['bellyache']);
  expect(fake.open).toHaveBeenLastCalledWith(saved('transformer'), 1);
  expect(readdirSync(saved('transformer'))).toEqual(['config.json', 'model.onnx']);
});

test('fetches a hub model once, and keeps nothing of a download that failed', async () => {
  const { fake, container } = fakeTransformers();
  const cache = scratch();
  vi.stubEnv('XDG_CACHE_HOME', cache());
  onTestFinished(() => void vi.unstubAllEnvs());
  const attempt = () => fit({ use: 'encoder', model: 'maker/small' }, data, { container });
  fake.download.mockRejectedValueOnce(new Error('No network.'));
  await expect(attempt()).rejects.toThrow('No network.');
  await attempt();
  await attempt();
  expect(fake.download).toHaveBeenCalledTimes(2);
  expect(readdirSync(cache('medvec/models'), { recursive: true })).toHaveLength(3);
});

test('needs one of a hub name and a folder', async () => {
  await expect(start({ use: 'encoder' })).rejects.toThrow('Give either `model`');
  await expect(start({ use: 'encoder', model: '../elsewhere' })).rejects.toThrow('model');
});

test('says what to install where the package is missing', async () => {
  const transformers = Object.assign(new Transformers(), { packageName: '@huggingface/not-installed' });
  await expect(transformers.open(scratch()(), 1)).rejects.toThrow('npm install @huggingface/not-installed@4');
});
