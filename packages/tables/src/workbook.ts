import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { codeOf, InputError, isInputError, messageOf } from '@medvec/core';
import type { Database } from './database.js';
import { openDelimited } from './delimited.js';
import type { Hints } from './layout.js';
import type { Format } from './table.js';

const mostMegabytes = { unpacked: 200, inMemory: 512 };

/** Reads the first sheet by way of a CSV copy, so that titles and blank rows are treated as in any table. */
export async function openWorkbook(database: Database, path: string, hints: Hints): Promise<Format> {
  const copy = database.scratchFile('csv');
  const fitted = await copySheet(path, copy, database.signal).catch((error: unknown) => {
    database.signal.throwIfAborted();
    if (isInputError(error)) throw error;
    throw new InputError(
      `${path} cannot be read as an .xlsx workbook (${messageOf(error)}). If it is a zip archive, unpack it first.`,
      { cause: error },
    );
  });
  if (!fitted) {
    throw new InputError(
      `${path} is past the limit for a workbook, of ${mostMegabytes.unpacked} MB unpacked and ` +
        `${mostMegabytes.inMemory} MB in memory. Save the sheet as CSV, which has no such limit.`,
    );
  }
  return openDelimited(database, copy, { ...hints, delimiter: ',', quoted: true }, path);
}

/** A sheet is held whole, and one stray cell in its far corner makes it huge, so it gets a heap of its own. */
async function copySheet(path: string, copy: string, signal?: AbortSignal): Promise<boolean> {
  const { unzipSync } = await import('fflate');
  let unpacked = 0;
  unzipSync(await readFile(path), { filter: ({ originalSize }) => (unpacked += originalSize) < 0 });
  if (unpacked > mostMegabytes.unpacked * 1e6) return false;

  const worker = new Worker(new URL('../dist/workbook-worker.js', import.meta.url), {
    workerData: { path, copy },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: mostMegabytes.inMemory },
  });
  let sequel: string | undefined;
  worker.once('message', (sheet: string) => (sequel = sheet));
  try {
    await once(worker, 'exit', { signal });
    if (sequel === undefined) return true;
    throw new InputError(
      `The sheet "${sequel}" of ${path} has the same columns as the first, and only one sheet is read. ` +
        'Save each as a file of its own.',
    );
  } catch (error) {
    if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return false;
    throw error;
  } finally {
    await worker.terminate();
  }
}
