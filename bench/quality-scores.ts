// The scores by which trainers are compared, each on the half that chose the constants and on the other.

import { readFile } from 'node:fs/promises';
import { categoryOf, systemOf } from '@medvec/codes';
import { compareText, remember, sumOf, type Embedding, type EmbeddingEvaluator } from '@medvec/core';
import evaluatorPlugins from '@medvec/eval-ontology';
import { createKernels } from '@medvec/kernels';
import { nearestNeighbours } from '@medvec/vectors';
import { startPlugin } from 'medvec/testing';
import type { DataSet } from './data-sets.js';
import { halves } from './halves.js';

type Locate = (...parts: string[]) => string;
type Lists = Map<string, string[]>;

export interface Queries {
  ids: readonly string[];
  values: ArrayLike<number>;
}

/** A row for each subject and baseline, with a column for each measure that the data allows. */
export async function scoresByHalf(
  subjects: Record<string, Embedding>,
  { evaluators }: DataSet,
  data: Locate,
) {
  const rows: Record<string, Record<string, string>> = {};
  const note = (subject: string, measure: string, { ids, values }: Queries, isForTuning = halves()) => {
    const means = [[true, false], [true], [false]].map((sides) => {
      const own = Array.from(values).filter((_, index) => sides.includes(isForTuning(ids[index])));
      return (sumOf(own) / own.length).toFixed(3);
    });
    if (ids.length > 0) (rows[subject] ??= {})[measure] = `${means[0]} (${means[1]} / ${means[2]})`;
  };

  for (const [measure, { use, ...options }] of Object.entries(evaluators)) {
    const started = await startPlugin(
      evaluatorPlugins.find(({ name }) => name === use)!,
      options,
    );
    try {
      const evaluator = started.product as EmbeddingEvaluator;
      const isForTuning = halves(await evaluator.groups?.());
      for (const [name, embedding] of Object.entries(subjects))
        note(name, measure, (await evaluator.evaluate(embedding))[0].queries!, isForTuning);
      const baselines = await evaluator.baselines?.(Object.values(subjects)[0].keys);
      for (const [name, [{ queries }]] of Object.entries(baselines ?? {}))
        note(name, measure, queries!, isForTuning);
    } finally {
      await started.close();
    }
  }

  const { classes, uses } = await drugLists(data);
  const byClass = halves(new Map([...classes].map(([drug, own]) => [drug, own.toSorted(compareText)[0]])));
  for (const [name, embedding] of Object.entries(subjects)) {
    note(name, 'classmates', await classmates(embedding, classes), byClass);
    note(name, 'reasons', await reasons(embedding, uses));
  }
  return rows;
}

/** Each drug's classes, and the ICD-9 categories that people said they took it for. */
export async function drugLists(data: Locate): Promise<{ classes: Lists; uses: Lists }> {
  const read = async (file: string) => {
    const lists: Lists = new Map();
    for (const line of (await readFile(data('ontologies', 'namcs', file), 'utf8'))
      .trim()
      .split(/\r?\n/)
      .slice(1)) {
      const comma = line.indexOf(',');
      remember(lists, line.slice(0, comma), () => []).push(line.slice(comma + 1));
    }
    return lists;
  };
  return { classes: await read('drug-classes.csv'), uses: await read('reasons-for-use.csv') };
}

/** For the hundred commonest drugs that have classmates: the share of those, up to ten, among the ten nearest drugs. */
export async function classmates(embedding: Embedding, classes: Lists): Promise<Queries> {
  const { keys, counts } = embedding;
  const drugs = rowsIn(keys, 'Multum').sort((a, b) => counts![b] - counts![a]);
  const areMates = (a: number, b: number) =>
    a !== b && Boolean(classes.get(keys[a])?.some((own) => classes.get(keys[b])?.includes(own)));
  const matesOf = (row: number) => drugs.filter((other) => areMates(row, other)).length;
  const queries = drugs.filter((row) => matesOf(row) > 0).slice(0, 100);
  const nearest = await search(embedding, 10, queries, drugs);
  const values = queries.map(
    (row, index) =>
      nearest[index].rows.filter((other) => areMates(row, other)).length / Math.min(10, matesOf(row)),
  );
  return { ids: queries.map((row) => keys[row]), values };
}

/** Whether a drug's nearest diagnosis is in a category that people take it for. */
export async function reasons(embedding: Embedding, uses: Lists): Promise<Queries> {
  const { keys } = embedding;
  const diagnoses = rowsIn(keys, 'ICD9CM');
  const queries = diagnoses.length > 0 ? rowsIn(keys, 'Multum').filter((row) => uses.has(keys[row])) : [];
  const nearest = await search(embedding, 1, queries, diagnoses);
  const values = queries.map((row, index) =>
    Number(nearest[index].rows.some((other) => uses.get(keys[row])!.includes(categoryOf(keys[other])!))),
  );
  return { ids: queries.map((row) => keys[row]), values };
}

function rowsIn(keys: readonly string[], system: string): number[] {
  return [...keys.keys()].filter((row) => systemOf(keys[row]) === system);
}

async function search(embedding: Embedding, k: number, queries: number[], candidates: number[]) {
  return queries.length > 0
    ? nearestNeighbours(embedding, { k, queries, candidates }, createKernels({ threads: 1 }))
    : [];
}
