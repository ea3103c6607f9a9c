import { indexKeys, isKnownBefore, isoDay, requireDates } from '@medvec/core';
import type { Embedding, Log, PatientEvent, Progress } from '@medvec/core';
import type { ColumnType, Tables } from '@medvec/tables';
import { Pooler, shortened, type PoolingOptions } from '@medvec/vectors';
import { Coverage, rowsOf, sideOf, type Histories } from './histories.js';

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
  { tables, log, progress }: { tables: Tables; log: Log; progress: Progress },
): Promise<FeatureTotals> {
  const rowOf = indexKeys(embedding.keys);
  const pooler = new Pooler(embedding, options);
  if (pooler.needsRarity) pooler.weighByRarity(...(await countHolders(histories, rowOf, until)));
  const columns: Record<string, ColumnType> = {
    patient: 'VARCHAR',
    ...(hasDates && { date: 'DATE' }),
    ...(holdsOut && { side: 'VARCHAR' }),
    concepts: 'INTEGER',
    known: 'INTEGER',
  };
  for (let column = 1; column <= windows * pooler.width; column++) columns[`v${column}`] = 'FLOAT';

  const pooled = new Float32Array(pooler.width);
  function pool(events: PatientEvent[] = []): (number | null)[] {
    const rows = rowsOf(events, rowOf);
    if (rows.length === 0) return new Array<null>(pooler.width).fill(null);
    pooler.pool(rows, pooler.needsDays ? lastDays(rows, events, rowOf) : [], pooled);
    return Array.from(pooled, shortened);
  }

  const coverage = new Coverage(rowOf);
  let patients = 0;
  async function* features() {
    let last;
    for await (const history of histories()) {
      const { patient, events, indexDay, windows: parts = [events] } = history;
      const { rows, concepts } = coverage.add(events);
      const about = [
        patient,
        ...(hasDates ? [indexDay === undefined ? null : isoDay(indexDay)] : []),
        ...(holdsOut ? [sideOf(history) ?? null] : []),
        concepts,
        rows.length,
      ];
      yield about.concat(...Array.from({ length: windows }, (_, window) => pool(parts[window])));
      if (patient !== last && ++patients % 1000 === 0) progress('pooling', patients);
      last = patient;
    }
    coverage.conclude(log, coverage.patients > patients ? 'row' : 'patient');
  }
  await tables.write(options.out, columns, features(), { ownerOnly: true });
  return { patients, rows: coverage.patients, empty: coverage.empty };
}

/** Weights are learnt too, so they come from what training sees. */
async function countHolders(
  histories: Histories,
  rowOf: ReadonlyMap<string, number>,
  until: number | undefined,
): Promise<[holders: Float64Array, patients: number]> {
  const holders = new Float64Array(rowOf.size);
  let patients = 0;
  for await (const { events, heldOut } of histories()) {
    if (heldOut) continue;
    const rows = rowsOf(
      until === undefined ? events : events.filter((event) => isKnownBefore(event, until)),
      rowOf,
    );
    for (const row of rows) holders[row]++;
    patients += Number(rows.length > 0);
  }
  return [holders, patients];
}

function lastDays(rows: number[], events: PatientEvent[], rowOf: ReadonlyMap<string, number>): number[] {
  requireDates(events, 'Decay');
  const days = new Map<number | undefined, number>();
  for (const { concept, day } of events) {
    const row = rowOf.get(concept);
    days.set(row, Math.max(day!, days.get(row) ?? -Infinity));
  }
  return rows.map((row) => days.get(row)!);
}
