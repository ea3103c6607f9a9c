import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError, type Log } from '@medvec/core';
import { offlineVariable } from './hub.js';
import { modelFiles, statementFiles, weightFilesOf } from './model-files.js';
import type { Transformers } from './transformer.js';

/** The folder of a hub model, which is fetched the first time and kept in the user's cache. */
export async function cachedModel(name: string, transformers: Transformers, log: Log): Promise<string> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'medvec', 'models');
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  const offline = offlineVariable();
  if (offline) {
    throw new InputError(
      `${name} is not in ${cache}, and ${offline} forbids fetching it. Copy its folder to this machine, and give \`path\` instead.`,
      { option: ['model'] },
    );
  }

  log.info(`Fetching ${name} into ${folder}.`);
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(join(cache, '.unfinished-'));
  try {
    await transformers.download(name, draft);
    await rename(join(draft, name), folder);
  } catch (error) {
    // Another run may have finished the same download first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

/** Copies the files that `Transformers.open` reads, and none of the other weights that a folder may have. */
export async function copyModel(from: string, to: string): Promise<void> {
  const isThere = (file: string) => existsSync(join(from, file));
  const graph = ['model.onnx', 'onnx/model.onnx'].find(isThere);
  const weights = graph
    ? [graph, ...(await weightFilesOf(join(from, graph))).map((file) => join(dirname(graph), file))]
    : [];
  await mkdir(to, { recursive: true });
  for (const file of [...[...modelFiles, ...Object.values(statementFiles)].filter(isThere), ...weights]) {
    await mkdir(dirname(join(to, file)), { recursive: true });
    await copyFile(join(from, file), join(to, file), constants.COPYFILE_FICLONE);
  }
}
