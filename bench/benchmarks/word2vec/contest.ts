// Skip-gram beside gensim, on the same bags with the same settings. Only training is timed.

import { open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CorpusWriter, createEmbedding, Random, type EmbeddingEvaluator } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import sources from '@medvec/source-claims';
import trainers from '@medvec/trainer-sgd';
import { startPlugin } from 'medvec/testing';
import { ours, peer, timed, type Bench } from '../../harness/index.js';

export const settings = {
  '20 negatives, d300': { loss: 'negative-sampling', negatives: 20, dimensions: 300 },
  '5 negatives, d100': { loss: 'negative-sampling', negatives: 5, dimensions: 100 },
  'Hierarchical softmax, d300': { loss: 'hierarchical-softmax', dimensions: 300 },
};

interface Job {
  path: string;
  out: string;
  threads: number;
  settings: { dimensions: number };
}

interface Terms {
  /** A file that `writeBags` wrote. */
  path: string;
  settings: { dimensions: number; epochs: number };
  modes?: ('file' | 'list')[];
  rounds?: number;
  /** Also times medvec on the first tenth of the bags. */
  tenth?: boolean;
}

export async function contest(
  bench: Bench,
  title: string,
  { modes = ['file', 'list'], rounds, tenth, ...terms }: Terms,
) {
  const out = join(bench.folder, 'trained');
  const job = {
    ...terms,
    settings: { window: 20, subsample: 0.001, ...terms.settings },
    out,
    threads: bench.threads,
  };
  const entrants = [
    ours('medvec', import.meta.url, train, job),
    ...modes.map((mode) => peer(`gensim, from a ${mode}`, 'word2vec.train', { ...job, mode })),
  ];
  if (tenth) {
    const bags = (await readFile(terms.path, 'utf8')).split('\n');
    const path = join(bench.folder, 'tenth.txt');
    await writeFile(path, bags.slice(0, bags.length / 10).join('\n'));
    entrants.push(ours('medvec, a tenth of the bags', import.meta.url, train, { ...job, path }));
  }
  await bench.compare(title, entrants, { rounds, quality: () => score(bench, job) });
}

/** The discharges of NHDS 2010, each as the keys of its codes. */
export async function nhdsBags(bench: Bench): Promise<string[][]> {
  const codes = [
    { system: 'ICD9CM', columns: 'dx??' },
    { system: 'ICD9Proc', columns: 'pc??' },
  ];
  const tables = [{ path: bench.data('events/nhds-2010/nhds2010.csv.gz'), patient: 'id', codes }];
  const source = await startPlugin(sources[0], { tables, minPatients: 5 });
  const corpus = await source.product.corpus!();
  const bags: string[][] = [];
  for (let index = 0; index < corpus.blocks; index++) {
    const { offsets, concepts, patients } = await corpus.readBlock(index);
    for (const bag of patients.keys()) {
      bags.push(
        Array.from(concepts.subarray(offsets[bag], offsets[bag + 1]), (id) => corpus.vocabulary.keys[id]),
      );
    }
  }
  await source.close();
  return bags;
}

/** Writes a bag a line. gensim does not shuffle, so they are shuffled here. */
export async function writeBags(bench: Bench, bags: string[][]): Promise<string> {
  const random = new Random('bags');
  const path = join(bench.folder, 'bags.txt');
  await writeFile(path, random.shuffle(bags.map((bag) => `${random.shuffle(bag).join(' ')}\n`)).join(''));
  return path;
}

export async function train({ path, out, threads, settings }: Job) {
  const corpus = await readCorpus(path, out);
  const trainer = await startPlugin(trainers[0], settings, { threads });
  const graph = () => Promise.reject(new Error('Only the bags are on offer.'));
  const { value, ...cost } = await timed(() =>
    trainer.product.train([{ name: 'bags', weight: 1, corpus: () => Promise.resolve(corpus), graph }]),
  );
  await trainer.close();
  await writeFile(`${out}.vectors`, value.vectors.data);
  await writeFile(`${out}.keys`, value.keys.join('\n'));
  return cost;
}

export async function readCorpus(path: string, prefix: string) {
  const writer = new CorpusWriter(prefix);
  const ids = new Map<string, number>();
  const counts: number[] = [];
  for await (const line of (await open(path)).readLines()) {
    const bag = line.split(' ').map((key) => ids.get(key) ?? ids.set(key, ids.size).size - 1);
    for (const id of bag) counts[id] = (counts[id] ?? 0) + 1;
    writer.add(bag, true);
  }
  return writer.finish({ keys: [...ids.keys()], counts: Float64Array.from(counts) }, { ordered: false });
}

/** The vectors that an entrant left behind. */
export async function readTrained(out: string) {
  const keys = (await readFile(`${out}.keys`, 'utf8')).split('\n');
  const values = new Float32Array(new Uint8Array(await readFile(`${out}.vectors`)).buffer);
  return createEmbedding(keys, values, values.length / keys.length);
}

async function score(bench: Bench, { out }: Job) {
  const evaluator = await startPlugin(evaluators[0], {
    groups: bench.data('ontologies/ccs-icd9/$dxref 2015.csv'),
  });
  const [{ value }] = await (evaluator.product as EmbeddingEvaluator).evaluate(await readTrained(out));
  await evaluator.close();
  return { 'Fine MRM-CCS': value };
}
