import { readDictionaries } from './labels.js';
import type { ClaimsOptions } from '../options/options.js';
import type { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import type { Store, StoredRows } from './store.js';
import type { Records } from './recode.js';
import { valuesOf, type CodedRows } from './read-table.js';

/** What recoding may ask of the tables, on either engine. */
export function recordsOf<Rows extends StoredRows>(
  tables: CodedRows<Rows>[],
  options: ClaimsOptions,
  { store, duckDb }: { store: Store<Rows>; duckDb: DuckDbEngine },
): Records {
  return {
    keys: new Set(tables.flatMap(({ concepts }) => concepts.map(({ concept }) => concept.key))),
    minPatients: options.minPatients,

    patients: (namesOf) => store.countPatients(valuesOf(tables, ({ key }) => namesOf(key))),
    labels: (keys) => readDictionaries(duckDb, options, keys),
  };
}
