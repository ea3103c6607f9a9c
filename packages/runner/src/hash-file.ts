import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';

export async function hashFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  const file = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(1 << 21, (await file.stat()).size + 1));
    for (let read; (read = (await file.read(buffer)).bytesRead) > 0; signal?.throwIfAborted())
      hash.update(buffer.subarray(0, read));
  } finally {
    await file.close();
  }
  return hash.digest('hex');
}

export async function hashEach(paths: string[], signal?: AbortSignal): Promise<string[]> {
  const hashes = [];
  for (const path of paths) hashes.push(await hashFile(path, signal));
  return hashes;
}

/** As `hashEach`, on a thread of its own. */
export async function hashAside(paths: string[], signal: AbortSignal): Promise<string[]> {
  // The parent's flags and NODE_OPTIONS may not suit a worker.
  const settings = { workerData: paths, execArgv: [], env: {} };
  const worker = new Worker(new URL('../dist/hash-worker.js', import.meta.url), settings);
  try {
    return (await once(worker, 'message', { signal }))[0] as string[];
  } finally {
    void worker.terminate();
  }
}
