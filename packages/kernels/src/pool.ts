import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { compiledModule, instantiate, pageBytes, type Exports } from './binary.js';
import { abandon, isFinished, shareJob, workOn, type Job, type SharedJob, type Step } from './job.js';
import type { WorkerSetup } from './worker.js';

export const mostThreads = 64;
const scratchBytes = 1 << 20;

/** The module's constants and every thread's scratch memory. Pages that nobody touches cost nothing. */
export const reservedBytes = pageBytes + mostThreads * scratchBytes;

/** Below this many multiplications, waking a worker costs more than it saves. */
const smallJob = 1 << 22;
const millisecondsBetweenYields = 25;

/**
 * The threads of one memory: the calling thread, and workers that start with the first large job. They end
 * with the memory, because an idle worker never collects garbage and so would never let go of it.
 */
export class Pool {
  readonly exports: Exports;
  private workers: Worker[] = [];
  private readonly waiting = new Map<number, () => void>();
  private jobs = 0;
  private running = 0;
  private nextYield = performance.now() + millisecondsBetweenYields;
  private failure: Error | undefined;

  constructor(
    private readonly memory: WebAssembly.Memory,
    readonly threads: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.exports = instantiate(memory);
  }

  runHere({ kernel, tasks, parameters }: Step): void {
    for (let task = 0; task < tasks; task++) this.exports[kernel](task, pageBytes, ...parameters);
  }

  async run(job: Job): Promise<void> {
    this.throwIfStopped();
    if (job.work < smallJob || job.tasks === 1) this.runHere(job);
    else await this.share(shareJob(this.jobs++, [job], 1));
    if (performance.now() > this.nextYield) await this.yield();
  }

  /** Runs the steps in turn, `rounds` times. The workers start at once, and the caller joins them when idle. */
  async repeat(steps: Step[], rounds: number): Promise<void> {
    this.throwIfStopped();
    this.nextYield = 0;
    await this.share(shareJob(this.jobs++, steps, rounds));
  }

  async close(reason = new Error('The workspace is closed.')): Promise<void> {
    this.failure ??= reason;
    this.waiting.forEach((wake) => wake());
    await Promise.all(this.workers.splice(0).map((worker) => worker.terminate()));
  }

  private async share(job: SharedJob): Promise<void> {
    const widest = Math.max(...job.steps.map(({ tasks }) => tasks));
    while (this.workers.length < Math.min(this.threads, widest) - 1) this.startWorker();
    this.running++;
    for (const worker of this.workers) {
      worker.ref();
      worker.postMessage(job);
    }
    try {
      while (!workOn(job, this.exports, pageBytes, this.nextYield)) await this.yield();
      if (!isFinished(job)) await new Promise<void>((wake) => this.waiting.set(job.id, wake));
      this.throwIfStopped();
    } catch (error) {
      abandon(job);
      throw error;
    } finally {
      this.waiting.delete(job.id);
      if (--this.running === 0) this.workers.forEach((worker) => worker.unref());
    }
  }

  private startWorker(): void {
    const scratch = pageBytes + (this.workers.length + 1) * scratchBytes;
    const workerData: WorkerSetup = { module: compiledModule(), memory: this.memory, scratch };
    // The parent's flags and NODE_OPTIONS, such as --input-type or a loader, may not suit a worker.
    const worker = new Worker(new URL('../dist/worker.js', import.meta.url), {
      workerData,
      execArgv: [],
      env: {},
    });
    worker.on('message', (id: number) => this.waiting.get(id)?.());
    worker.on('error', (error) => void this.close(error));
    this.workers.push(worker);
  }

  private async yield(): Promise<void> {
    await setImmediate();
    this.nextYield = performance.now() + millisecondsBetweenYields;
    this.throwIfStopped();
  }

  private throwIfStopped(): void {
    this.signal?.throwIfAborted();
    if (this.failure) throw this.failure;
  }
}
