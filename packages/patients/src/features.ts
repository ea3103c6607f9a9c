import { noDay, type Embedding, type Log, type Progress } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import { writeColumns, type Column, type OutputType } from '@medvec/tables';
import { Pooler, type PoolingOptions } from '@medvec/vectors';
import { ConceptRows } from './concept-rows.js';
import { FeatureColumns } from './feature-columns.js';
import { longestWindow, sideOf, type Histories } from './histories.js';

export interface FeatureOptions extends PoolingOptions {
  /** A .csv, .tsv or .parquet file. The first two may end in .gz. */
  out: string;
}

/** What is known of the histories before they are read. */
interface Cohort {
  holdsOut?: boolean;
  until?: number;
  /** Whether patients have index dates of their own. */
  hasDates: boolean;
  /** How many look-backs there are. */
  windows: number;
}

export interface FeatureTotals {
  patients: number;
  /** More than the patients, if some have several index dates. */
  rows: number;
  /** The rows whose vector is left empty. */
  empty: number;
}

/** Writes a row for each history: how many concepts it has, how many have a vector, and the pooled vectors. */
export async function writeFeatures(
  histories: Histories,
  { holdsOut, until, hasDates, windows }: Cohort,
  embedding: Embedding,
  options: FeatureOptions,
  { kernels, log, progress }: { kernels: Kernels; log: Log; progress: Progress },
): Promise<FeatureTotals> {
  const pooler = new Pooler(embedding, options);
  if (pooler.needsRarity) pooler.weighByRarity(...(await countHolders(histories, embedding.keys, until)));
  const columns: Record<string, OutputType> = {
    patient: 'VARCHAR',
    ...(hasDates && { date: 'DATE' }),
    ...(holdsOut && { side: 'VARCHAR' }),
    concepts: 'INTEGER',
    known: 'INTEGER',
  };
  const { width } = pooler;
  for (let column = 1; column <= windows * width; column++) columns[`v${column}`] = 'FLOAT';

  const finder = new ConceptRows(embedding.keys);
  const pooled = new FeatureColumns(embedding, pooler, finder, windows, kernels);
  let patients = 0;
  async function* batches(): AsyncGenerator<Column[]> {
    for await (const batch of histories()) {
      for (let first = 0; first < batch.length;) {
        const { concepts, known, features } = await pooled.pool(batch.slice(first));
        const some = batch.slice(first, (first += concepts.length));
        yield [
          some.map(({ patient }) => patient),
          ...(hasDates ? [Int32Array.from(some, ({ indexDay }) => indexDay ?? noDay)] : []),
          ...(holdsOut ? [some.map((history) => sideOf(history) ?? null)] : []),
          concepts,
          known,
          ...features,
        ];
      }
      patients += batch.filter(({ patient }, place) => patient !== batch[place - 1]?.patient).length;
      progress('pooling', patients);
    }
    finder.conclude(log, finder.histories > patients ? 'row' : 'patient');
  }
  await writeColumns(options.out, columns, batches(), { ownerOnly: true }).finally(() => pooled.close());
  return { patients, rows: finder.histories, empty: finder.empty };
}

/** Weights are learnt too, so they come from what training sees. */
async function countHolders(
  histories: Histories,
  keys: readonly string[],
  until: number | undefined,
): Promise<[holders: Float64Array, patients: number]> {
  const finder = new ConceptRows(keys);
  const holders = new Float64Array(keys.length);
  let patients = 0;
  for await (const some of histories()) {
    for (const history of some) {
      if (history.heldOut) continue;
      const own = longestWindow(history);
      const isCut = until !== undefined && until <= (own?.before ?? Infinity);
      const rows = finder.find(history, isCut ? { first: own?.first ?? -Infinity, before: until } : own);
      for (const row of rows) holders[row]++;
      patients += Number(rows.length > 0);
    }
  }
  return [holders, patients];
}
