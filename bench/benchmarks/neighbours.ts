// Analogies over every seed, and every concept's nearest neighbours, beside numpy. One query of a file, beside gensim.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createEmbedding, Random, sumOf } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import { createKernels } from '@medvec/kernels';
import { ConceptSpace, nearestNeighbours } from '@medvec/vectors';
import { exportEmbedding, loadEmbedding } from 'medvec';
import type { EmbeddingEvaluator, Plugin } from 'medvec/plugin';
import { startPlugin } from 'medvec/testing';
import { ours, peer, timed, type Bench } from '../harness/index.js';

const checkedQueries = 20;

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
    ours('medvec, a tenth of the rows', import.meta.url, topK, { ...shape, rows: 2000, threads }),
  ]);

  const title = '`medvec neighbours` on 100,000 × 200 as text, from start to answer';
  if (!bench.wants(title)) return;
  const [path, tenth] = [join(bench.folder, 'all.txt'), join(bench.folder, 'tenth.txt')];
  await exportEmbedding(randomEmbedding(100_000, 200), path);
  await exportEmbedding(randomEmbedding(10_000, 200), tenth);
  const key = keyOf(5);
  await bench.compare(title, [
    ours('medvec', import.meta.url, command, { path, key }),
    peer('gensim, only loading', 'word2vec.load', { path }),
    ours('medvec, a tenth of the rows', import.meta.url, command, { path: tenth, key }),
  ]);
}

function keyOf(row: number): string {
  return `CUI:C${String(row).padStart(7, '0')}`;
}

function randomEmbedding(rows: number, dimensions: number) {
  const random = new Random('top k');
  const values = new Float32Array(rows * dimensions).map(() => random.float() - 0.5);
  return createEmbedding(
    Array.from({ length: rows }, (_, row) => keyOf(row)),
    values,
    dimensions,
  );
}

/** The command runs in a process of its own, so the table's processor time and memory are not its. */
export function command({ path, key }: { path: string; key: string }) {
  execFileSync(process.execPath, [join(import.meta.dirname, '../../bin/medvec.js'), 'neighbours', path, key]);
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
  const embedding = randomEmbedding(rows, dimensions);
  const { value, ...cost } = await timed(() =>
    nearestNeighbours(embedding, { k }, createKernels({ threads })),
  );
  const space = new ConceptSpace(embedding);
  const agreeing = value.slice(0, checkedQueries).map((found, query) => {
    const plain = space.neighbours(keyOf(query), { k }).map(({ key }) => key);
    return found.rows.filter((row) => plain.includes(keyOf(row))).length;
  });
  return { ...cost, 'Share that a plain sort finds too': sumOf(agreeing) / (checkedQueries * k) };
}
