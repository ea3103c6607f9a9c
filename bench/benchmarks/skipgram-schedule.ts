// How skip-gram's schedule would divide among 16 threads. One thread runs the tasks that 16 would be given, and
// times each. A step then lasts as long as its busiest thread. Waiting for memory and at barriers is left out.

import { rootContainer, sumOf, tokens } from '@medvec/core';
import { countCooccurrences } from '@medvec/graphs';
import { createKernels, type Kernels, type Workspace } from '@medvec/kernels';
import trainers from '@medvec/trainer-sgd';
import { startPlugin } from 'medvec/testing';
import { median, type Bench } from '../harness/index.js';
import { nhdsBags, readCorpus, settings, writeBags } from './word2vec/contest.js';

const threads = 16;
const chunks = 2;
/** Where the calling thread's scratch memory lies. */
const scratch = 1 << 16;

/** The processor's milliseconds on each task of each step of a batch. */
type Batch = number[][];

export default async function (bench: Bench) {
  const corpus = await readCorpus(await writeBags(bench, await nhdsBags(bench)), `${bench.folder}/corpus`);
  const graph = await countCooccurrences(corpus, { per: 'bin' });
  const source = {
    name: 'nhds',
    weight: 1,
    corpus: () => Promise.resolve(corpus),
    graph: () => Promise.resolve(graph),
  };
  const jobs = [
    ...Object.entries(settings).map(
      ([name, setting]) => [`${name}, 20 epochs`, { ...setting, epochs: 20 }] as const,
    ),
    ['20 negatives, d300, 10 billion edges', { samples: 1e10 }] as const,
  ];
  const rows = [];
  for (const [name, options] of jobs) {
    const batches: Batch[] = [];
    const container = rootContainer.createChildContainer();
    container.register(tokens.kernels, { useValue: timingKernels(batches) });
    const trainer = await startPlugin(trainers[0], options, { container });
    await Promise.resolve(trainer.product.train([source])).catch((error: unknown) => {
      if (error !== enough) throw error;
    });
    await trainer.close();
    rows.push({
      '': name,
      'Scoring tasks': batches[0][0].length,
      'Update tasks': batches[0][1].length,
      'Batch, ms on 1 thread': median(batches.map((batch) => sumOf(batch.flat()))),
      'Batch, ms on 16': median(batches.map((batch) => sumOf(batch.map(busiest)))),
      'Most speed-up': median(batches.map((batch) => sumOf(batch.flat()) / sumOf(batch.map(busiest)))),
    });
  }
  bench.table('The first batches of NHDS, divided among 16 threads', rows);
}

const enough = new Error('Enough chunks have been timed.');

function timingKernels(batches: Batch[]): Kernels {
  const kernels = createKernels({ threads });
  let timed = 0;
  function workspace(bytes: number): Workspace {
    const opened = kernels.workspace(bytes);
    opened.pool.repeat = (steps, rounds) => {
      for (let round = 0; round < rounds; round++) {
        const time = ({ kernel, tasks, parameters }: (typeof steps)[number]) =>
          Array.from({ length: tasks }, (_, task) => {
            const start = process.cpuUsage();
            opened.pool.exports[kernel](round * tasks + task, scratch, ...parameters);
            const { user, system } = process.cpuUsage(start);
            return (user + system) / 1000;
          });
        batches.push(steps.map(time));
      }
      return ++timed < chunks ? Promise.resolve() : Promise.reject(enough);
    };
    return opened;
  }
  return { ...kernels, workspace };
}

/** Each task goes to the thread that is free first, as in the pool. */
function busiest(tasks: number[]): number {
  const busy = new Array<number>(threads).fill(0);
  for (const task of tasks) busy[busy.indexOf(Math.min(...busy))] += task;
  return Math.max(...busy);
}
