// Counting pairs and the default trainer's two passes, beside themselves on one thread and at other sizes.

import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { formatCount, type Block, type Corpus } from '@medvec/core';
import { recountBags } from '@medvec/graphs';
import { createKernels } from '@medvec/kernels';
import sources from '@medvec/source-claims';
import { startPlugin } from 'medvec/testing';
import { simulated } from '../data-sets.js';
import { ours, type Bench } from '../harness/index.js';
import { simulatedClaims } from '../simulated-claims.js';

type Saved = Omit<Corpus, 'readBlock'> & { all: Block[] };

export default async function (bench: Bench) {
  const { threads } = bench;
  const entrant = (name: string, path: string, threads: number) =>
    ours(name, import.meta.url, count, { path, threads });

  const title = 'Counting simulated monthly bags, and two passes';
  if (bench.wants(title)) {
    const usual = await saveBags(bench, 190_000, 2500);
    await bench.compare(title, [
      entrant(`${threads} threads`, usual, threads),
      entrant('1 thread', usual, 1),
      entrant('5 threads', usual, 5),
      entrant('A tenth of the patients', await saveBags(bench, 19_000, 2500), threads),
      entrant('A tenth of the concepts', await saveBags(bench, 190_000, 250), threads),
    ]);
  }

  const outsized = [];
  for (const size of [10_000, 100_000])
    outsized.push(
      entrant(`${formatCount(size)} concepts`, await save(bench, `bag-${size}`, oneBag(size)), threads),
    );
  await bench.compare('One outsized bag, which two patients have', outsized, { rounds: 1 });
}

async function save(bench: Bench, name: string, corpus: Saved): Promise<string> {
  await writeFile(join(bench.folder, name), serialize(corpus));
  return join(bench.folder, name);
}

async function saveBags(bench: Bench, patients: number, diseases: number): Promise<string> {
  const { use, ...options } = simulated((await simulatedClaims(patients, diseases)).folder).source;
  const source = await startPlugin(
    sources.find(({ name }) => name === use)!,
    options,
    { threads: bench.threads },
  );
  try {
    const corpus = await source.product.corpus!();
    const { vocabulary, ordered, bags, blocks } = corpus;
    const all = await Promise.all(Array.from({ length: blocks }, (_, block) => corpus.readBlock(block)));
    return await save(bench, `${patients}-${diseases}`, {
      vocabulary,
      ordered,
      patients: corpus.patients,
      bags,
      blocks,
      all,
    });
  } finally {
    await source.close();
  }
}

function oneBag(size: number): Saved {
  const concepts = new Uint32Array(2 * size).map((_, at) => at % size);
  const vocabulary = {
    keys: Array.from({ length: size }, (_, id) => `X:${id}`),
    counts: new Float64Array(size).fill(2),
  };
  const all = [{ concepts, offsets: Uint32Array.of(0, size, 2 * size), patients: Uint32Array.of(0, 1) }];
  return { vocabulary, ordered: false, patients: 2, bags: 2, blocks: 1, all };
}

export async function count({ path, threads }: { path: string; threads: number }) {
  const { all, ...rest } = deserialize(await readFile(path)) as Saved;
  const corpus = { ...rest, readBlock: (index: number) => Promise.resolve(all[index]) };
  const kernels = createKernels({ threads });

  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const recounting = { passes: 2, frequencyExponent: 0.7 };
  const { graph, pairs } = await recountBags(corpus, { minPairPatients: 2 }, recounting, { kernels });
  const [end, { user, system }] = [performance.now(), process.cpuUsage(cpu)];
  return {
    seconds: (end - start) / 1000,
    cpuSeconds: (user + system) / 1e6,
    Mentions: all.reduce((sum, block) => sum + block.concepts.length, 0),
    Pairs: pairs,
    'Hash of the counts': createHash('sha256').update(graph.counts).digest().readUInt32LE(),
  };
}
