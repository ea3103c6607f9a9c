import type { Tables } from '@medvec/sdk';
import { quoteName, quotePath, quoteText, type Value } from '@medvec/sdk/tables';
import type { Engine, Location, Relation } from '../engine.js';
import { Parts } from '../../layouts/parts.js';

/** DuckDB unpacks a gzipped file on one thread, so several are read side by side. */
const filesAtOnce = 4;

/** What the engine needs to know of the source's hold-out and cut-off date. */
interface Marker {
  readonly until: number | undefined;
  marking(engine: Engine, among: string): Promise<(select: string) => string>;
}

const everything: Marker = {
  until: undefined,
  marking: () => Promise.resolve((select) => `SELECT *, true AS learnt FROM (${select})`),
};

export class DuckDbEngine implements Engine {
  readonly text = quoteText;
  readonly parts: Parts;

  constructor(
    readonly tables: Tables,
    readonly split = everything,
  ) {
    this.parts = new Parts(tables);
  }

  async open(location: Location, expect: string[]): Promise<Relation[]> {
    const flat = await this.parts.flat(location, (among) => this.split.marking(this, among));
    if (flat) return [flat];
    const relations: Relation[] = [];
    for (const file of await this.parts.files(location)) {
      const table = await this.tables.open(file, { expect });
      relations.push({
        header: table,
        from: await table.relation(),
        cell: quoteName,
        ragged: () => table.ragged,
      });
    }
    return relations;
  }

  /** As Parquet, the rows take a fraction of the room that a table would, and none of it in memory. */
  async keep(selects: string[]): Promise<string> {
    const name = this.tables.uniqueName('kept');
    const files = selects.map(() => this.tables.scratchFile('parquet'));
    const waiting = selects.entries();
    const outcomes = await Promise.allSettled(
      Array.from({ length: filesAtOnce }, async () => {
        for (const [index, select] of waiting) {
          await this.tables.run(
            `COPY (${select}) TO ${quoteText(files[index])} (FORMAT parquet, PRESERVE_ORDER false)`,
          );
        }
      }),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    const paths = files.map(quotePath).join(', ');
    await this.tables.run(`CREATE VIEW ${name} AS FROM read_parquet([${paths}], hive_partitioning = false)`);
    return name;
  }

  load(columns: Record<string, 'VARCHAR' | 'INTEGER'>, rows: Value[][]): Promise<string> {
    return this.tables.load(columns, rows);
  }

  query<Row>(select: string): Promise<Row[]> {
    return this.tables.query<Row>(select);
  }
}
