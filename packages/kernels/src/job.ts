import type { Exports } from './binary.js';

/** Calls of one kernel that may run in any order, on any thread. */
export interface Step {
  kernel: string;
  tasks: number;
  /** What the kernel takes after the task's number and the thread's scratch memory. */
  parameters: number[];
}

export interface Job extends Step {
  /** Roughly how many multiplications it takes in all. */
  work: number;
}

/**
 * Steps under way, round after round, each starting once the one before has finished. A step's tasks are
 * numbered on from one round to the next. A thread takes a task only when it can run it at once, so one that
 * is asleep, busy or not yet started delays nobody.
 */
export interface SharedJob {
  id: number;
  steps: Step[];
  tasksPerRound: number;
  total: number;
  counters: Int32Array;
}

const [taken, finished, neverChanged] = [0, 1, 2];

// In milliseconds.
const longestSpin = 0.15;
/** A longer wait suggests that a thread lost its core in mid-task, and that there are more threads than cores. */
const usualWait = 1.5;
const shortestNap = 0.05;
const longestNap = 20;
let nap = shortestNap;

let jobs = 0;

export function shareJob(steps: Step[], rounds: number): SharedJob {
  const tasksPerRound = steps.reduce((sum, { tasks }) => sum + tasks, 0);
  const counters = new Int32Array(new SharedArrayBuffer(12));
  return { id: jobs++, steps, tasksPerRound, total: tasksPerRound * rounds, counters };
}

export function isFinished({ counters, total }: SharedJob): boolean {
  return Atomics.load(counters, finished) === total;
}

/** Leaves no more tasks to take. */
export function abandon({ counters, total }: SharedJob): void {
  Atomics.store(counters, taken, total);
}

/** Runs tasks. Gives true once none is left to take, or false at the deadline. */
export function workOn(job: SharedJob, exports: Exports, scratch: number, deadline: number): boolean {
  const { steps, tasksPerRound, total, counters } = job;
  let awaited = -1;
  let idleSince = 0;
  for (let now = performance.now(); now < deadline; now = performance.now()) {
    const ticket = Atomics.load(counters, taken);
    if (ticket >= total) return true;
    let step = 0;
    let task = ticket % tasksPerRound;
    while (task >= steps[step].tasks) task -= steps[step++].tasks;

    if (Atomics.load(counters, finished) < ticket - task) {
      if (ticket !== awaited) [awaited, idleSince] = [ticket, now];
      pause(counters, now - idleSince);
    } else if (Atomics.compareExchange(counters, taken, ticket, ticket + 1) === ticket) {
      const { kernel, tasks, parameters } = steps[step];
      exports[kernel](Math.floor(ticket / tasksPerRound) * tasks + task, scratch, ...parameters);
      Atomics.add(counters, finished, 1);
      nap = Math.max(0.98 * nap, shortestNap);
    }
  }
  return false;
}

/**
 * Nobody need wake us, since whoever finishes the step goes on to the next. Naps that lengthen put threads for
 * which there is no core out of the way.
 */
function pause(counters: Int32Array, waited: number): void {
  if (waited < longestSpin) return;
  if (waited >= usualWait) nap = Math.min(2 * nap, longestNap);
  Atomics.wait(counters, neverChanged, 0, waited < usualWait ? shortestNap : nap);
}
