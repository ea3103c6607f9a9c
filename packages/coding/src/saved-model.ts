import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, type PluginChoice, type PluginFactory } from '@medvec/sdk';
import { checkFormatVersion, messageOf, readState, writeState } from '@medvec/sdk/unstable';
import type { NormaliserEntry } from './data/entry.js';
import { withReader, type FittedModel, type Gazetteer } from './fitted-model.js';
import type { Overrides } from './overrides/overrides.js';

const formatVersion = 3;

interface Manifest {
  formatVersion: number;
  /** The plugin and its resolved options. The files that they name are not read again. */
  model: PluginChoice;
  /** Absent before format 3, when every model read English. */
  reader?: PluginChoice;
  threshold: number;
  /** Absent before format 3. */
  precision?: number;
  calibrated: boolean;
  holdsPhrases: boolean;
  /** Whether there is a gazetteer, which lies in glossary/. */
  glossary?: boolean;
  /** Whether there are overrides, which lie in overrides/. */
  overrides?: boolean;
}

/** Writes manifest.json, the plugin's own files under model/ and the gazetteer, into an empty folder. */
export async function saveModel(
  folder: string,
  model: FittedModel,
  entry: Pick<NormaliserEntry, 'model' | 'reader' | 'threshold' | 'precision'>,
): Promise<void> {
  const { calibrated, holdsPhrases } = model;
  const { reader, threshold, precision } = entry;
  const manifest: Manifest = {
    formatVersion,
    model: entry.model,
    reader,
    threshold,
    precision,
    calibrated,
    holdsPhrases,
  };
  if (model.gazetteer) {
    manifest.glossary = true;
    await mkdir(join(folder, 'glossary'));
    await writeState(join(folder, 'glossary'), model.gazetteer);
  }
  if (model.overrides.size > 0) {
    manifest.overrides = true;
    await mkdir(join(folder, 'overrides'));
    await writeState(join(folder, 'overrides'), model.overrides);
  }
  await mkdir(join(folder, 'model'));
  await model.save(join(folder, 'model'));
  await writeFile(join(folder, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Loads what `saveModel` wrote, with the threshold that it was saved with unless another is given. */
export async function loadModel(
  folder: string,
  plugins: PluginFactory,
  threshold?: number,
): Promise<FittedModel> {
  if (threshold !== undefined && !(threshold >= 0 && threshold <= 1)) {
    throw new InputError('The threshold must be a number from 0 to 1, such as 0.5.');
  }
  const manifest = await readManifest(folder);
  const model = await plugins.create('normaliser', manifest.model, 'model').load(join(folder, 'model'));
  const reader = plugins.create('reader', manifest.reader ?? { use: 'english' }, 'reader');
  const gazetteer = manifest.glossary ? await readState<Gazetteer>(join(folder, 'glossary')) : undefined;
  const overrides = manifest.overrides ? await readState<Overrides>(join(folder, 'overrides')) : undefined;
  return withReader(model, reader, gazetteer, threshold ?? manifest.threshold, overrides);
}

async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, 'manifest.json');
  if (!existsSync(path)) {
    throw new InputError(
      `There is no saved model in ${folder}. A run saves each in its normalisers/NAME folder.`,
    );
  }
  try {
    const manifest = JSON.parse(await readFile(path, 'utf8')) as Manifest;
    checkFormatVersion(manifest.formatVersion, formatVersion);
    if (typeof manifest.model?.use !== 'string') throw new Error('it names no model');
    if (typeof manifest.threshold !== 'number') throw new Error('its threshold is not a number');
    return manifest;
  } catch (cause) {
    throw new InputError(`${path} cannot be read (${messageOf(cause)}). Fit the model anew.`, { cause });
  }
}
