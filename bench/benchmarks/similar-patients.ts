// The ten nearest patients by Wasserstein distance, among real discharges and among longer, simulated histories.

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { simulateClaims } from '@medvec/simulator';
import { indexPatients, runExperiment, type ExperimentConfig } from 'medvec';
import { median, timed, type Bench } from '../harness/index.js';
import { nhdsFile, onDischarges } from './uses/nhds.js';

const queryCount = 20;

export default async function (bench: Bench) {
  const rows = [];
  if (bench.wants('NHDS'))
    rows.push({ '': 'NHDS', ...(await measure(onDischarges(nhdsFile(bench)), bench, true)) });
  if (bench.wants('Simulated')) {
    await simulateClaims(bench.folder, { patients: 100_000, diseases: 1_000, seed: 1 });
    const codes = [{ system: { column: 'system' }, columns: 'code' }];
    const tables = [{ path: join(bench.folder, 'claims.csv'), patient: 'patient', date: 'date', codes }];
    const config = {
      sources: { claims: { use: 'claims' as const, tables } },
      embeddings: { default: { source: 'claims' } },
    };
    rows.push({ '': 'Simulated', ...(await measure(config, bench, false)) });
  }
  bench.table(`Similar patients: ${queryCount} queries for the nearest 10, on one thread`, rows);
}

async function measure(config: ExperimentConfig, { threads }: Bench, withFullSearch: boolean) {
  const { embeddings, sources } = await runExperiment(config, { threads });
  const vectors = embeddings.default;
  const { value: index, seconds } = await timed(() => indexPatients(config, { vectors, threads }));
  // Patients come in the order of a hash of their ids, so the first are a random sample.
  const queries = index.patients.slice(0, queryCount);
  const searches = [];
  for (const patient of queries) searches.push(await timed(() => index.similar(patient)));
  const sizes = searches.map(({ value }) => new Set(value[0].matches.map(({ from }) => from)).size);
  const figures = {
    Patients: index.patients.length,
    Concepts: Object.values(sources)[0].concepts,
    Dimensions: vectors.dimensions,
    'Concepts a query': `${Math.min(...sizes)}–${Math.max(...sizes)}, median ${median(sizes)}`,
    'Seconds to read and index': seconds,
    'Median seconds': median(searches.map((search) => search.seconds)),
    Slowest: Math.max(...searches.map((search) => search.seconds)),
  };
  if (!withFullSearch) return figures;

  const full = await timed(() => index.similar(queries[0], { k: index.patients.length }));
  if (!isDeepStrictEqual(full.value.slice(0, 10), searches[0].value))
    throw new Error('Pruning changed the answer.');
  return { ...figures, 'Seconds to rank all': full.seconds };
}
