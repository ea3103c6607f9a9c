import { parentPort, workerData } from 'node:worker_threads';
import { instantiate } from './binary.js';
import { isFinished, workOn, type SharedJob } from './job.js';

export interface WorkerSetup {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  scratch: number;
}

const { module, memory, scratch } = workerData as WorkerSetup;
const exports = instantiate(memory, module);

parentPort!.on('message', (job: SharedJob) => {
  workOn(job, exports, scratch, Infinity);
  if (isFinished(job)) parentPort!.postMessage(job.id);
});
