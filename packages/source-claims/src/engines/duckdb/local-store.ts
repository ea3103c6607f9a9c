import type { OptionPath, Services } from '@medvec/sdk';
import { compareText, indexKeys } from '@medvec/sdk/unstable';
import type { Split } from '../../events/split.js';
import type { CellValues, Store } from '../../events/store.js';
import type { RowsOptions } from '../../options/options.js';
import { checkRows, type Reading } from '../../rows/check-rows.js';
import type { Inputs, TableTerms } from '../../rows/terms.js';
import { dateRows, type DatedRows } from './dated-rows.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import { NumberedTable } from './numbered-table.js';
import { SortedEvents } from './sorted-events.js';

/** Rows as numbers in scratch files. DuckDB holds only their distinct values. */
export class LocalStore implements Store<DatedRows> {
  private events: Promise<SortedEvents> | undefined;

  constructor(
    private readonly engine: DuckDbEngine,
    private readonly split: Split,
    private readonly interval: string,
    private readonly services: Pick<Services, 'kernels' | 'signal'>,
  ) {}

  async read(table: RowsOptions, option: OptionPath, reading: Reading, opened?: Inputs): Promise<DatedRows> {
    const services = { tables: this.engine.tables, kernels: this.services.kernels };
    const stage = (terms: TableTerms) => NumberedTable.read(services, terms);
    return dateRows(await checkRows(table, option, reading, stage, opened), this.engine, this.split);
  }

  /** It is given all of the source's tables. */
  sorted(tables: { rows: DatedRows }[]): Promise<SortedEvents> {
    const { engine, split, interval, services } = this;
    return (this.events ??= SortedEvents.of(
      tables.map(({ rows }) => rows),
      engine,
      split,
      interval,
      services,
    ));
  }

  async countPatients(
    tables: CellValues<DatedRows, string>[],
    enough = Infinity,
  ): Promise<Map<string, number>> {
    const names = [...new Set(tables.flatMap(({ values }) => values.map(([, , name]) => name)))].sort(
      compareText,
    );
    if (names.length === 0) return new Map();
    const places = indexKeys(names);
    const values = tables.map(({ rows, values }): CellValues<DatedRows, number> => ({
      rows,
      values: values.map(([field, cell, name]) => [field, cell, places.get(name)!]),
    }));
    const patients = new Float64Array(names.length);
    const latest = new Int32Array(names.length).fill(-1);
    for await (const { records } of (await this.sorted(tables)).walk({ values, by: 'patients' })) {
      countHolders(records, latest, patients);
      if (patients.every((count) => count >= enough)) break;
    }
    return new Map(names.map((name, place) => [name, Math.min(patients[place], enough)]));
  }
}

function countHolders(sorted: Int32Array, latest: Int32Array, patients: Float64Array): void {
  for (let at = 0; at < sorted.length; at += 3) {
    if (latest[sorted[at + 2]] !== sorted[at]) patients[sorted[at + 2]]++;
    latest[sorted[at + 2]] = sorted[at];
  }
}
