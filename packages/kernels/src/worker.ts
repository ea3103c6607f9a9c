import { parentPort, workerData } from 'node:worker_threads';
import { instantiate, scratchOf, type Exports } from './binary.js';
import { collectGarbage } from './garbage.js';
import { isFinished, workOn, type SharedJob } from './job.js';

export interface WorkerSetup {
  module: WebAssembly.Module;
  thread: number;
}

/** A job in the memory with this id, which comes along the first time; or else word that the memory is closed. */
export interface Request {
  id: number;
  job?: SharedJob;
  memory?: WebAssembly.Memory;
  collect?: boolean;
}

export interface Answer {
  job: number;
  error?: Error;
}

const { module, thread } = workerData as WorkerSetup;
const instances = new Map<number, Exports>();

parentPort!.on('message', ({ id, job, memory, collect }: Request) => {
  if (memory) instances.set(id, instantiate(memory, module));
  if (!job) instances.delete(id);
  // A build of Node with no inspector frees the memory only when the worker ends.
  if (collect) collectGarbage().catch(() => {});
  if (!job) return;
  try {
    workOn(job, instances.get(id)!, scratchOf(thread), Infinity);
    if (isFinished(job)) parentPort!.postMessage({ job: job.id } satisfies Answer);
  } catch (error) {
    parentPort!.postMessage({ job: job.id, error: error as Error } satisfies Answer);
  }
});
