import { parentPort, workerData } from 'node:worker_threads';
import { hashEach } from './hash-file.js';

parentPort!.postMessage(await hashEach(workerData as string[]));
