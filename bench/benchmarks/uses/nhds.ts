import { join } from 'node:path';
import { quoteText, type Tables } from '@medvec/tables';
import type { Bench } from '../../harness/index.js';

export function nhdsFile(bench: Bench): string {
  return bench.data('events', 'nhds-2010', 'nhds2010.csv.gz');
}

/** An experiment that trains the default embedding on a file of discharges. */
export function onDischarges(path: string) {
  const codes = [
    { system: 'ICD9CM', columns: 'dx??' },
    { system: 'ICD9Proc', columns: 'pc??' },
  ];
  return {
    sources: { stays: { use: 'claims' as const, minPatients: 5, tables: [{ path, patient: 'id', codes }] } },
    embeddings: { default: { source: 'stays' } },
  };
}

/** The first and the second half of the discharges by record number, each as a file. */
export async function halvesOfNhds(bench: Bench, tables: Tables): Promise<string[]> {
  const rows = await (await tables.open(nhdsFile(bench))).relation();
  const halves = [1, 2].map((half) => join(bench.folder, `half-${half}.parquet`));
  for (const [index, half] of halves.entries()) {
    await tables.run(
      `COPY (FROM ${rows} QUALIFY ntile(2) OVER (ORDER BY id::INTEGER) = ${index + 1}) TO ${quoteText(half)}`,
    );
  }
  return halves;
}
