import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '@medvec/core';
import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';
import plugins from './index.js';

/** A new folder with these files, and the path of any name in it. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-phrases-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return (name = '') => join(folder, name);
}

export async function start({ use, ...options }, controls = {}) {
  const plugin = plugins.find(({ name }) => name === use);
  const started = await startPlugin(plugin, options, { threads: 1, plugins, ...controls });
  onTestFinished(() => started.close());
  return started;
}

export async function fit(choice, data, controls = {}) {
  const { product } = await start(choice, controls);
  return product.fit({ examples: [], validation: [], terminology: [], ...data });
}

export const examplesOf = (phrases) =>
  Object.entries(phrases).flatMap(([concept, own]) => own.map((phrase) => ({ concept, phrase })));

export const termsOf = (names) => Object.entries(names).map(([concept, name]) => ({ concept, name }));

export const best = async (model, ...phrases) =>
  (await model.rank(phrases, 1)).map(([first]) => first?.concept);

/** Word vectors as text, in which the words of a group lie close together. */
export function vectorsText(groups, dimensions = 12) {
  const random = new Random('vectors');
  const near = (centre, spread) => centre.map((value) => value + spread * (random.float() - 0.5));
  return groups
    .flatMap((group) => {
      const centre = near(Array(dimensions).fill(0), 2);
      return group.split(' ').map((word) => `${word} ${near(centre, 0.1).join(' ')}\n`);
    })
    .join('');
}
