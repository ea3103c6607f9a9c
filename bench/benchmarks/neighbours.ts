// Analogies over every seed, and every concept's nearest neighbours, beside numpy.

import { createEmbedding, Random } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import { createKernels } from '@medvec/kernels';
import { nearestNeighbours } from '@medvec/vectors';
import { loadEmbedding } from 'medvec';
import type { EmbeddingEvaluator, Plugin } from 'medvec/plugin';
import { startPlugin } from 'medvec/testing';
import { ours, peer, timed, type Bench } from '../harness/index.js';

export default async function (bench: Bench) {
  const { threads } = bench;
  const files = {
    vectors: bench.data('embeddings', 'namcs-32.txt.gz'),
    pairs: bench.data('ontologies', 'namcs', 'may-treat.tsv'),
  };
  await bench.compare('Analogies: 1,600 seeds, 412 queries, 4,324 × 32', [
    ours('medvec', import.meta.url, analogies, { ...files, threads }),
    peer('numpy, a product a seed', 'searches.analogies', { ...files, linear: false }),
    peer('numpy, two products in all', 'searches.analogies', { ...files, linear: true }),
  ]);

  const shape = { rows: 20_000, dimensions: 300, k: 40 };
  await bench.compare('Top 40 for each of 20,000 × 300', [
    ours('medvec', import.meta.url, topK, { ...shape, threads }),
    peer('numpy, in blocks', 'searches.top_k', shape),
  ]);
}

/** Reading the files is not timed, here or in the peer. */
export async function analogies({
  vectors,
  pairs,
  threads,
}: {
  vectors: string;
  pairs: string;
  threads: number;
}) {
  const embedding = await loadEmbedding(vectors);
  const plugin = evaluators.find(({ name }) => name === 'pair-relatedness') as Plugin<'evaluator'>;
  const started = await startPlugin(plugin, { pairs, analogies: true }, { threads });
  const evaluator = started.product as EmbeddingEvaluator;
  await evaluator.concepts!();
  const { value, ...cost } = await timed(() => evaluator.evaluate(embedding));
  await started.close();
  return { ...cost, 'Mean seed': value[1].value, 'Best seed': value[2].value };
}

export async function topK({
  rows,
  dimensions,
  k,
  threads,
}: Record<'rows' | 'dimensions' | 'k' | 'threads', number>) {
  const random = new Random('top k');
  const values = new Float32Array(rows * dimensions).map(() => random.float() - 0.5);
  const embedding = createEmbedding(
    Array.from({ length: rows }, (_, row) => String(row)),
    values,
    dimensions,
  );
  const { seconds, cpuSeconds } = await timed(() =>
    nearestNeighbours(embedding, { k }, createKernels({ threads })),
  );
  return { seconds, cpuSeconds };
}
