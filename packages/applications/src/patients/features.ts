import {
  dimensionsOf,
  indexKeys,
  InputError,
  vectorAt,
  type Embedding,
  type Log,
  type PatientEvents,
  type Progress,
} from '@medvec/core';
import { log as ln, pow } from '@medvec/kernels';
import type { ColumnType, Tables } from '@medvec/tables';
import { shortened } from '@medvec/vectors';
import { Coverage, requireDates, type Histories } from './histories.js';

export const poolings = ['mean', 'idf', 'decay'] as const;

export interface FeatureOptions {
  /** A .csv, .tsv or .parquet file. The first two may end in .gz. */
  out: string;
  /** How a patient's distinct concepts are weighted. The default is `mean`. */
  pooling?: (typeof poolings)[number];
  /** For `decay`, the days in which a weight halves. The default is 365. */
  halfLife?: number;
}

export interface FeatureTotals {
  patients: number;
  /** Those whose vector is left empty. */
  empty: number;
}

/** The weight of each of a patient's rows. */
type Weighting = (rows: readonly number[], events: PatientEvents['events']) => number[];

/** Writes a row for each patient: how many concepts they have, how many have a vector, and the pooled vector. */
export async function writeFeatures(
  histories: Histories,
  embedding: Embedding,
  options: FeatureOptions,
  { tables, log, progress }: { tables: Tables; log: Log; progress: Progress },
): Promise<FeatureTotals> {
  if (!/\.([ct]sv(\.gz)?|parquet)$/i.test(options.out)) {
    throw new InputError(`End the name ${options.out} in .csv, .tsv or .parquet.`);
  }
  const rowOf = indexKeys(embedding.keys);
  const weigh = await weightingFor(histories, rowOf, options);
  const coverage = new Coverage(rowOf);
  const noVector = new Array<null>(dimensionsOf(embedding)).fill(null);
  const columns: Record<string, ColumnType> = { patient: 'VARCHAR', concepts: 'INTEGER', known: 'INTEGER' };
  noVector.forEach((_, column) => (columns[`v${column + 1}`] = 'FLOAT'));

  async function* features() {
    for await (const { patient, events } of histories()) {
      const { rows, concepts } = coverage.add(events);
      const weights = weigh(rows, events);
      yield [
        patient,
        concepts,
        rows.length,
        ...(rows.length > 0 ? weightedMean(embedding, rows, weights) : noVector),
      ];
      if (coverage.patients % 1000 === 0) progress('pooling', coverage.patients);
    }
    coverage.conclude(log);
  }
  await tables.write(options.out, columns, features(), { ownerOnly: true });
  return { patients: coverage.patients, empty: coverage.empty };
}

function weightedMean(embedding: Embedding, rows: readonly number[], weights: readonly number[]): number[] {
  const sum = new Array<number>(dimensionsOf(embedding)).fill(0);
  rows.forEach((row, index) => {
    const [vector, weight] = [vectorAt(embedding, row), weights[index]];
    for (let column = 0; column < sum.length; column++) sum[column] += weight * vector[column];
  });
  const total = weights.reduce((all, weight) => all + weight);
  return sum.map((value) => shortened(Math.fround(value / total)));
}

async function weightingFor(
  histories: Histories,
  rowOf: ReadonlyMap<string, number>,
  { pooling = 'mean', halfLife }: FeatureOptions,
): Promise<Weighting> {
  if (!poolings.includes(pooling)) throw new InputError(`The pooling must be one of ${poolings.join(', ')}.`);
  if (pooling === 'decay') return byRecency(rowOf, halfLife ?? 365);
  if (halfLife !== undefined) throw new InputError('A half-life applies only to the pooling "decay".');
  return pooling === 'idf' ? byRarity(histories, rowOf) : (rows) => rows.map(() => 1);
}

/** The smoothed inverse document frequency, with a patient for a document. It is never zero. */
async function byRarity(histories: Histories, rowOf: ReadonlyMap<string, number>): Promise<Weighting> {
  const holders = new Float64Array(rowOf.size);
  const coverage = new Coverage(rowOf);
  for await (const { events } of histories()) for (const row of coverage.add(events).rows) holders[row]++;
  const patients = coverage.patients - coverage.empty;
  const idf = holders.map((count) => 1 + ln((1 + patients) / (1 + count)));
  return (rows) => rows.map((row) => idf[row]);
}

/** Only the ratios of weights matter, so age counts from the patient's last concept, and not all can underflow. */
function byRecency(rowOf: ReadonlyMap<string, number>, halfLife: number): Weighting {
  if (!(halfLife > 0)) throw new InputError('The half-life must be a number of days above 0.');
  return (rows, events) => {
    requireDates(events, 'Decay');
    const lastDays = new Map<number | undefined, number>();
    for (const { concept, day } of events) {
      const row = rowOf.get(concept);
      lastDays.set(row, Math.max(day!, lastDays.get(row) ?? -Infinity));
    }
    const days = rows.map((row) => lastDays.get(row)!);
    const latest = days.reduce((a, b) => Math.max(a, b), -Infinity);
    return days.map((day) => pow(0.5, (latest - day) / halfLife));
  };
}
