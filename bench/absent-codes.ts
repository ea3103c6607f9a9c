// Whether a code that no record has is given a vector in the right place.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { canonicalKey, systemOf } from '@medvec/codes';
import { indexKeys, Random, remember, type Embedding } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { nearestNeighbours } from '@medvec/vectors';
import { runExperiment } from 'medvec';
import { nhds } from './data-sets.js';

const fewestMentions = 20;

/** The common diagnoses that have a name and a group, in ten seeded parts. */
export function tenthsOf(
  { keys, counts, labels }: Embedding,
  groups: ReadonlyMap<string, string>,
): string[][] {
  const common = keys.filter(
    (key, row) => counts![row] >= fewestMentions && groups.has(key) && labels!.has(key),
  );
  new Random('absent codes').shuffle(common);
  return Array.from({ length: 10 }, (_, tenth) => common.filter((_, index) => index % 10 === tenth));
}

/** Trains on NHDS with these diagnoses' cells emptied, and gives for each the nearest diagnosis that is left. */
export async function nearestSeen(
  data: Parameters<typeof nhds>[0],
  folder: string,
  absent: string[],
  threads?: number,
): Promise<string[]> {
  const { source, labels } = nhds(data);
  const [table] = source.tables;
  const path = join(folder, 'without.csv');
  await writeFile(path, without(gunzipSync(await readFile(table.path)).toString(), new Set(absent)));
  const { embeddings } = await runExperiment(
    {
      labels,
      sources: { rest: { ...source, tables: [{ ...table, path }] } },
      embeddings: { informed: { source: 'rest', trainer: { use: 'informed', cover: 'labels' } } },
    },
    { threads },
  );

  const { keys, counts } = embeddings.informed;
  const rows = indexKeys(keys);
  const queries = absent.map((key) => rows.get(key)!);
  if (queries.some((row) => counts![row] !== 0))
    throw new Error('A code that was taken out is still in the records.');
  const candidates = [...keys.keys()].filter((row) => counts![row] > 0 && systemOf(keys[row]) === 'ICD9CM');
  const kernels = createKernels({ threads });
  const nearest = await nearestNeighbours(embeddings.informed, { k: 1, queries, candidates }, kernels);
  return nearest.map(({ rows }) => keys[rows[0]]);
}

/** No cell before the diagnoses holds a comma. */
function without(csv: string, absent: Set<string>): string {
  const rows = csv.split('\n').map((line) => line.split(','));
  const isDiagnosis = rows[0].map((name) => /^"dx\d\d"$/.test(name));
  const known = new Map<string, boolean>();
  const isAbsent = (cell: string) =>
    remember(known, cell, () => absent.has(canonicalKey(cell.replaceAll('"', ''), 'ICD9CM')!));
  return rows
    .map((cells) => cells.map((cell, at) => (isDiagnosis[at] && isAbsent(cell) ? '' : cell)).join())
    .join('\n');
}
