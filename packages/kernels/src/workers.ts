import { Worker } from 'node:worker_threads';
import { compiledModule } from './binary.js';
import type { SharedJob } from './job.js';
import type { Answer, Request, WorkerSetup } from './worker.js';

/** A worker lets go of closed memories only when it collects garbage, which it does once they add up to this. */
const mostClosedBytes = 1 << 27;
const idleMilliseconds = 2000;

interface Member {
  worker: Worker;
  /** The open memories that it has been given. */
  memories: Map<WebAssembly.Memory, number>;
  closedBytes: number;
}

/**
 * The worker threads of the process. One takes longer to start than many a job does, so they serve one workspace
 * after another, and end when they have had no job for a while.
 */
class Workers {
  private members: Member[] = [];
  private readonly listeners = new Map<number, (error?: Error) => void>();
  private memories = 0;
  private idle: NodeJS.Timeout | undefined;

  /** Sets so many workers on a job. `onEnd` hears if one of them finishes it, or fails. Call `leave` afterwards. */
  join(job: SharedJob, memory: WebAssembly.Memory, count: number, onEnd: (error?: Error) => void): void {
    clearTimeout(this.idle);
    this.listeners.set(job.id, onEnd);
    while (this.members.length < count) this.start();
    for (const { worker, memories } of this.members.slice(0, count)) {
      const isNew = !memories.has(memory);
      if (isNew) memories.set(memory, this.memories++);
      worker.ref();
      worker.postMessage({ job, id: memories.get(memory)!, ...(isNew && { memory }) } satisfies Request);
    }
  }

  leave(job: SharedJob): void {
    this.listeners.delete(job.id);
    if (this.listeners.size > 0) return;
    for (const { worker } of this.members) worker.unref();
    this.idle = setTimeout(() => this.end(), idleMilliseconds).unref();
  }

  /** @param bytes The most that the memory can have taken. */
  forget(memory: WebAssembly.Memory, bytes: number): void {
    for (const member of this.members) {
      const id = member.memories.get(memory);
      if (id === undefined) continue;
      member.memories.delete(memory);
      const collect = (member.closedBytes += bytes) > mostClosedBytes;
      if (collect) member.closedBytes = 0;
      member.worker.postMessage({ id, collect } satisfies Request);
    }
  }

  private start(): void {
    const workerData: WorkerSetup = { module: compiledModule(), thread: this.members.length + 1 };
    // The parent's flags and NODE_OPTIONS, such as --input-type or a loader, may not suit a worker.
    const worker = new Worker(new URL('../dist/worker.js', import.meta.url), {
      workerData,
      execArgv: [],
      env: {},
    });
    worker.on('message', ({ job, error }: Answer) => this.listeners.get(job)?.(error));
    worker.on('error', (error) => {
      this.end();
      this.listeners.forEach((onEnd) => onEnd(error));
    });
    this.members.push({ worker, memories: new Map(), closedBytes: 0 });
  }

  private end(): void {
    for (const { worker } of this.members.splice(0)) void worker.terminate();
  }
}

export const workers = new Workers();
