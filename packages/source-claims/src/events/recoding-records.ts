import { countPatients } from './count-patients.js';
import { readDictionaries } from './labels.js';
import type { ClaimsOptions } from '../options/options.js';
import type { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import type { Engine } from '../engines/engine.js';
import type { Records } from './recode.js';
import type { CodedRows } from './read-table.js';

/** What recoding may ask of the tables, on either engine. */
export function recordsOf(
  tables: CodedRows[],
  options: ClaimsOptions,
  { engine, duckDb }: { engine: Engine; duckDb: DuckDbEngine },
): Records {
  return {
    keys: new Set(tables.flatMap(({ concepts }) => concepts.map(({ concept }) => concept.key))),
    minPatients: options.minPatients,

    patients(namesOf) {
      return countPatients(engine, tables, ({ concepts }) =>
        concepts.flatMap(({ field, cell, concept }) =>
          namesOf(concept.key).map((name) => [field, cell, name]),
        ),
      );
    },

    labels: (keys) => readDictionaries(duckDb, options, keys),
  };
}
