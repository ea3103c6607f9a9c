// The vectors of the best of gensim's settings, from the bags that medvec makes.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createEmbedding, Random, type Embedding } from '@medvec/core';
import claims from '@medvec/source-claims';
import { startPlugin } from 'medvec/testing';
import { peer, type Bench } from './harness/index.js';

const settings = { loss: 'hierarchical-softmax', dimensions: 300, window: 20, subsample: 0.001, epochs: 5 };

export async function gensimVectors(bench: Bench, source: object): Promise<Embedding> {
  const [path, out] = ['bags.txt', 'gensim'].map((name) => join(bench.folder, name));
  const started = await startPlugin(
    claims[0],
    Object.fromEntries(Object.entries(source).filter(([name]) => name !== 'use')),
  );
  const corpus = await started.product.corpus!();
  const random = new Random('bags');
  const lines: string[] = [];
  for (let block = 0; block < corpus.blocks; block++) {
    const { offsets, concepts, patients } = await corpus.readBlock(block);
    for (const bag of patients.keys()) {
      const keys = Array.from(
        concepts.subarray(offsets[bag], offsets[bag + 1]),
        (id) => corpus.vocabulary.keys[id],
      );
      lines.push(random.shuffle(keys).join(' '));
    }
  }
  await started.close();
  await writeFile(path, random.shuffle(lines).join('\n'));

  const job = { path, out, threads: bench.threads, settings, mode: 'list' };
  await bench.race([peer('gensim', 'word2vec.train', job)], { rounds: 1 });
  const keys = (await readFile(`${out}.keys`, 'utf8')).split('\n');
  const values = new Float32Array(new Uint8Array(await readFile(`${out}.vectors`)).buffer);
  const { counts } = corpus.vocabulary;
  return { ...createEmbedding(keys, values, settings.dimensions), counts: counts.toSorted().reverse() };
}
