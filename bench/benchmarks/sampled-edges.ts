// Skip-gram on edges drawn from NAMCS's counts, with 20 and 5 negatives, beside gensim on the very same edges.

import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random, type Embedding, type EmbeddingEvaluator, type Graph } from '@medvec/core';
import plugins from '@medvec/eval-ontology';
import { countCooccurrences } from '@medvec/graphs';
import sources from '@medvec/source-claims';
import trainers from '@medvec/trainer-sgd';
import { startPlugin } from 'medvec/testing';
import { edgeSampler } from '../../packages/trainer-sgd/dist/edge-sampler.js';
import { namcs } from '../data-sets.js';
import { peer, timed, type Bench } from '../harness/index.js';
import { readTrained } from './word2vec/contest.js';

const samples = 1e7 * Number(process.env.BENCH_SIZE ?? 1);
const seeds = [1, 2, 3];

export default async function (bench: Bench) {
  const { threads } = bench;
  const { source, evaluators } = namcs(bench.data.bind(bench));
  const visits = await startPlugin(sources[0], source, { threads });
  const graph = await countCooccurrences(await visits.product.corpus!(), { per: 'bin' });
  await visits.close();
  const [path, out] = [join(bench.folder, 'edges.txt'), join(bench.folder, 'trained')];
  await writeEdges(graph, seeds[0], path);

  const rows = [];
  for (const negatives of [20, 5]) {
    const settings = { loss: 'negative-sampling', negatives, dimensions: 100 };
    for (const seed of seeds) {
      const trainer = await startPlugin(trainers[0], { ...settings, samples }, { threads, seed });
      const { value, seconds } = await timed(() =>
        trainer.product.train([{ name: 'all', weight: 1, graph: () => Promise.resolve(graph) }]),
      );
      await trainer.close();
      rows.push({ '': 'medvec', negatives, seed, seconds, ...(await score(value, evaluators)) });
    }
    const job = {
      path,
      out,
      threads,
      mode: 'file',
      settings: { ...settings, window: 1, subsample: 0, epochs: 1 },
    };
    const [{ medians }] = await bench.race([peer('gensim', 'word2vec.train', job)], { rounds: 1 });
    const scores = await score(await readTrained(out), evaluators);
    rows.push({ '': 'gensim', negatives, seed: seeds[0], seconds: medians.seconds, ...scores });
  }
  bench.table(`NAMCS, 100 dimensions, ${samples / 1e6} million edges`, rows);
}

/** The edges that the trainer draws with this seed, one a line. */
async function writeEdges(graph: Graph, seed: number, path: string): Promise<void> {
  const { keys } = graph.vocabulary;
  const sampler = edgeSampler(graph, samples, new AbortController().signal);
  for (let stage = 0; stage < sampler.stages; stage++) {
    for await (const { words } of sampler.chunks(stage, new Random('skipgram', seed, 'words', stage))) {
      let lines = '';
      for (let at = 0; at < words.length; at += 4) lines += `${keys[words[at]]} ${keys[words[at + 2]]}\n`;
      await appendFile(path, lines);
    }
  }
}

async function score(embedding: Embedding, evaluators: Record<string, { use: string }>) {
  const scores: Record<string, number> = {};
  for (const [name, options] of Object.entries(evaluators)) {
    const evaluator = await startPlugin(
      plugins.find((plugin) => plugin.name === options.use)!,
      options,
    );
    [{ value: scores[name] }] = await (evaluator.product as EmbeddingEvaluator).evaluate(embedding);
    await evaluator.close();
  }
  return scores;
}
