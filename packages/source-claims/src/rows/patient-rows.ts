import type { Log, OptionPath, PatientRow, PatientTable, Tables } from '@medvec/sdk';
import { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import { Attrition } from './attrition.js';
import type { RowsOptions } from '../options/options.js';
import { readRows } from './read-rows.js';

/**
 * A table's distinct rows, in order of patient, day and time. Ids and dates are read exactly as a claims source reads them,
 * and the rows that lack one are left out and counted in `log`. `option` is the table's place in the config.
 */
export async function* readPatientRows(
  table: PatientTable & Pick<RowsOptions, 'part' | 'where'>,
  { tables, log }: { tables: Tables; log: Log },
  option: OptionPath = [],
): AsyncGenerator<PatientRow> {
  const attrition = new Attrition(log);
  const rows = await readRows({ ...table, codes: [], timeOfDay: table.date !== undefined }, option, {
    engine: new DuckDbEngine(tables),
    tables,
    attrition,
  });
  attrition.finishTable();
  const names = Object.keys(table.cells ?? {});
  const select = rows.select(names.map((_, index) => `nullif(x${index}, '')`));
  const sorted = `SELECT DISTINCT * EXCLUDE (known, bin) FROM (${select}) ORDER BY ALL NULLS FIRST`;
  for await (const batch of tables.stream<[string, number | null, number | null, ...(string | null)[]]>(
    sorted,
  )) {
    for (const [patient, day, time, ...cells] of batch)
      yield {
        patient,
        day,
        ...(time !== null && { time }),
        cells: Object.fromEntries(names.map((name, index) => [name, cells[index]])),
      };
  }
}
