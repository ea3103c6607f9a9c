import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Log } from '@medvec/core';
import type { Transformers } from './transformer.js';

/** The folder of a hub model, which is fetched the first time and kept in the user's cache. */
export async function cachedModel(name: string, transformers: Transformers, log: Log): Promise<string> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'medvec', 'models');
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;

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
  const needed = /^(config\.json|tokenizer(_config)?\.json|model\.onnx([._]data\w*)?)$/;
  for (const part of ['', 'onnx'].filter((part) => existsSync(join(from, part)))) {
    await mkdir(join(to, part), { recursive: true });
    for (const file of (await readdir(join(from, part))).filter((file) => needed.test(file))) {
      await copyFile(join(from, part, file), join(to, part, file), constants.COPYFILE_FICLONE);
    }
  }
}
