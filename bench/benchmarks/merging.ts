// Unlike sources, added up and merged, each scored on the concepts of either part.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { selectKeys, type Embedding, type EmbeddingEvaluator } from '@medvec/core';
import evaluatorPlugins from '@medvec/eval-ontology';
import { runExperiment, shareCounts, type ExperimentConfig } from 'medvec';
import { startPlugin } from 'medvec/testing';
import { namcs, nhds, type DataSet } from '../data-sets.js';
import { halves, meansByHalf } from '../halves.js';
import type { Bench } from '../harness/index.js';

type Source = NonNullable<ExperimentConfig['sources']>[string];

export default async function (bench: Bench) {
  const data = bench.data.bind(bench);
  const [stays, visits] = [nhds(data), namcs(data)];
  const train = async (...sources: Source[]) => {
    const named = Object.fromEntries(sources.map((source, index) => [`s${index}`, source]));
    const config = { sources: named, embeddings: { e: { source: Object.keys(named) } } };
    return (await runExperiment(config, { threads: bench.threads })).embeddings.e;
  };

  if (bench.wants('Records')) {
    const ofStays = await train(stays.source);
    for (const [title, { source }] of Object.entries({ NAMCS: visits, 'NAMCS 2010': namcs(data, [2010]) })) {
      // The two surveys' ids have different forms, so no two bags are joined.
      const added = await train({ ...source, tables: [...source.tables, ...stays.source.tables] });
      await compare(bench, `Records: ${title} with NHDS`, [visits, stays], [await train(source), ofStays], {
        added,
        merged: await train(source, stays.source),
      });
    }
  }
  if (bench.wants('Counts')) {
    const folders = ['namcs', 'nhds'].map((name) => join(bench.folder, name));
    const parts = [];
    for (const [index, { source }] of [visits, stays].entries()) {
      await shareCounts({ sources: { source } }, { out: folders[index], threads: bench.threads });
      parts.push(await train({ use: 'graph', path: folders[index] }));
    }
    const pooled = join(bench.folder, 'pooled.tsv');
    await writeSum(pooled, folders);
    await compare(bench, 'Counts released by NAMCS and NHDS', [visits, stays], parts, {
      added: await train({ use: 'graph', path: pooled }),
      merged: await train({ use: 'graph', path: folders }),
    });
  }
}

/** The sites' bins for each pair, added up, as an edge list. */
async function writeSum(path: string, folders: string[]): Promise<void> {
  const sums = new Map<string, number>();
  for (const folder of folders) {
    for (const line of (await readFile(join(folder, 'pairs.tsv'), 'utf8')).trim().split('\n').slice(1)) {
      const [a, b, , bins] = line.split('\t');
      sums.set(`${a}\t${b}`, (sums.get(`${a}\t${b}`) ?? 0) + Number(bins));
    }
  }
  await writeFile(path, `a\tb\tcount\n${[...sums].map(([pair, count]) => `${pair}\t${count}\n`).join('')}`);
}

async function compare(
  bench: Bench,
  title: string,
  sets: DataSet[],
  parts: Embedding[],
  joint: Record<string, Embedding>,
) {
  const rows = [];
  for (const [index, alone] of parts.entries()) {
    const inJoint = Object.values(joint).map(({ keys }) => new Set(keys));
    const keys = alone.keys.filter((key) => inJoint.every((own) => own.has(key)));
    for (const [measure, { use, ...options }] of Object.entries(sets[index].evaluators)) {
      const started = await startPlugin(
        evaluatorPlugins.find(({ name }) => name === use)!,
        options,
      );
      try {
        const evaluator = started.product as EmbeddingEvaluator;
        const isForTuning = halves(await evaluator.groups?.());
        for (const [trained, embedding] of Object.entries({ alone, ...joint })) {
          const [{ queries }] = await evaluator.evaluate(selectKeys(embedding, keys));
          const means = meansByHalf(queries!.ids, queries!.values, isForTuning);
          rows.push({ concepts: ['NAMCS', 'NHDS'][index], measure, trained, ...means });
        }
      } finally {
        await started.close();
      }
    }
  }
  bench.table(title, rows);
}
