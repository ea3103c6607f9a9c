import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError } from '@medvec/core';
import { draftExperiment, type Draft } from '@medvec/source-claims';
import { withServices, type ServiceOptions } from './services.js';

export interface InitOptions extends ServiceOptions {
  /** A new file to write the draft to. Its paths are relative to that file, or else to the working folder. */
  out?: string;
}

/** Looks at a folder or file of coded events, and drafts an experiment for it. */
export async function initExperiment(path: string, { out, ...options }: InitOptions = {}): Promise<Draft> {
  if (out !== undefined && existsSync(out))
    throw new InputError(`${out} exists already. Name a new file with --out.`);
  const folder = out === undefined ? process.cwd() : dirname(resolve(out));
  const draft = await withServices('init', options, ({ tables }) => draftExperiment(tables, path, folder));
  if (out !== undefined) {
    await mkdir(folder, { recursive: true });
    await writeFile(out, draft.text, { flag: 'wx' });
  }
  return draft;
}
