import type { OptionPath } from '@medvec/sdk';
import type { Split } from '../../events/split.js';
import type { CellValues, Store, StoredRows } from '../../events/store.js';
import type { RowsOptions } from '../../options/options.js';
import type { Reading } from '../../rows/check-rows.js';
import { readRows } from '../../rows/read-rows.js';
import type { Inputs } from '../../rows/terms.js';
import type { Engine } from '../engine.js';

export interface SparkRows extends StoredRows {
  /** SQL for a row a filled cell: `patient`, `bin`, `learnt`, `field` and `cell`. */
  cells: string;
}

/** Rows in tables on the cluster. */
export class SparkStore implements Store<SparkRows> {
  constructor(
    private readonly engine: Engine,
    private readonly split: Split,
  ) {}

  async read(table: RowsOptions, option: OptionPath, reading: Reading, opened?: Inputs): Promise<SparkRows> {
    const rows = await readRows(table, option, reading, opened);
    const names = rows.fields.map(({ name }) => name);
    const mark = await this.split.marking(this.engine, rows.staged.name);
    const cells =
      names.length === 1
        ? mark(rows.select([`'${names[0]}' AS field`, `${names[0]} AS cell`]))
        : `SELECT * FROM (${mark(rows.select(names))}) UNPIVOT (cell FOR field IN (${names.join(', ')}))`;
    const countCells = `
      SELECT field, cell AS text, count(*) AS n, count(CASE WHEN learnt THEN 1 END) AS seen FROM (${cells}) GROUP BY 1, 2`;
    return { ...rows, cells, countCells };
  }

  async countPatients(tables: CellValues<SparkRows, string>[]): Promise<Map<string, number>> {
    const filled = tables.filter(({ values }) => values.length > 0);
    if (filled.length === 0) return new Map();
    const counted = await this.engine.query<{ value: string; patients: number }>(`
      SELECT value, count(DISTINCT CASE WHEN learnt THEN patient END) AS patients
      FROM (${await this.select(filled, 'VARCHAR')}) GROUP BY 1 ORDER BY 1`);
    return new Map(counted.map(({ value, patients }) => [value, patients]));
  }

  /** SQL for `patient`, `bin`, `learnt` and `value`, repeats and all. `bin` is text for encounters. */
  async select(
    tables: CellValues<SparkRows, string | number>[],
    type: 'VARCHAR' | 'INTEGER',
  ): Promise<string> {
    const selects = [];
    for (const { rows, values } of tables) {
      const loaded = await this.engine.load({ field: 'VARCHAR', cell: 'VARCHAR', value: type }, values);
      selects.push(
        `SELECT patient, bin, learnt, value FROM (${rows.cells}) AS cells JOIN ${loaded} USING (field, cell)`,
      );
    }
    return selects.join(' UNION ALL ');
  }
}
