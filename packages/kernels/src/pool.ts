import { setImmediate } from 'node:timers/promises';
import { instantiate, scratchOf, type Exports } from './binary.js';
import { abandon, isFinished, shareJob, workOn, type Job, type SharedJob, type Step } from './job.js';
import { workers } from './workers.js';

/** Below this many multiplications, waking a worker costs more than it saves. */
const smallJob = 1 << 22;
const millisecondsBetweenYields = 25;

/** The threads of one memory: the calling thread, and the workers that join it for a large job. */
export class Pool {
  readonly exports: Exports;
  private readonly running = new Map<SharedJob, () => void>();
  private nextYield = performance.now() + millisecondsBetweenYields;
  private failure: Error | undefined;

  constructor(
    private readonly memory: WebAssembly.Memory,
    readonly threads: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.exports = instantiate(memory);
  }

  runHere({ kernel, tasks, parameters }: Step, first = 0): void {
    for (let task = first; task < first + tasks; task++)
      this.exports[kernel](task, scratchOf(0), ...parameters);
  }

  async run(job: Job): Promise<void> {
    this.throwIfStopped();
    if (job.work < smallJob || job.tasks === 1) this.runHere(job);
    else await this.share(shareJob([job], 1));
    if (performance.now() > this.nextYield) await this.yield();
  }

  /** Runs the steps in turn, `rounds` times. The workers start at once, and the caller joins them when idle. */
  async repeat(steps: Step[], rounds: number): Promise<void> {
    this.throwIfStopped();
    this.nextYield = 0;
    await this.share(shareJob(steps, rounds));
  }

  /** As `repeat`, so that the caller can read or write meanwhile. Small work is done at once. */
  async start(steps: Step[], work: number, rounds = 1): Promise<void> {
    if (work >= smallJob) return this.repeat(steps, rounds);
    this.throwIfStopped();
    for (let round = 0; round < rounds; round++)
      for (const step of steps) this.runHere(step, round * step.tasks);
    if (performance.now() > this.nextYield) await this.yield();
  }

  /** @param bytes The most that its arrays can have taken. */
  close(bytes: number): void {
    this.fail(new Error('The workspace is closed.'));
    workers.forget(this.memory, bytes + scratchOf(this.threads));
  }

  private fail(reason: Error): void {
    this.failure ??= reason;
    this.running.forEach((wake, job) => (abandon(job), wake()));
  }

  private async share(job: SharedJob): Promise<void> {
    const widest = Math.max(2, ...job.steps.map(({ tasks }) => tasks));
    const ended = new Promise<void>((wake) => this.running.set(job, wake));
    try {
      workers.join(job, this.memory, Math.min(this.threads, widest) - 1, (error) =>
        error ? this.fail(error) : this.running.get(job)!(),
      );
      while (!workOn(job, this.exports, scratchOf(0), this.nextYield)) await this.yield();
      if (!isFinished(job)) await ended;
      this.throwIfStopped();
    } catch (error) {
      abandon(job);
      throw error;
    } finally {
      this.running.delete(job);
      workers.leave(job);
    }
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
