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
