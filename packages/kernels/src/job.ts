import type { Exports } from './binary.js';

/** Calls of one kernel that may run in any order, on any thread. */
export interface Job {
  kernel: string;
  tasks: number;
  /** What the kernel takes after the task's number and the thread's scratch memory. */
  parameters: number[];
  /** Roughly how many multiplications it takes in all. */
  work: number;
}

/** A job under way. Threads take its tasks in turn, so one that is slow or not yet started delays nobody. */
export interface SharedJob extends Job {
  id: number;
  /** Tasks taken, then tasks finished. */
  counters: Int32Array;
}

export function isFinished({ counters, tasks }: SharedJob): boolean {
  return Atomics.load(counters, 1) === tasks;
}

/** Runs one task. False once none is left to take. */
export function runNextTask(job: SharedJob, exports: Exports, scratch: number): boolean {
  const task = Atomics.add(job.counters, 0, 1);
  if (task >= job.tasks) return false;
  exports[job.kernel](task, scratch, ...job.parameters);
  Atomics.add(job.counters, 1, 1);
  return true;
}
