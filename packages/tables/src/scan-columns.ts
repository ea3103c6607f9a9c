import type { DataChunk } from '@duckdb/node-bindings';
import { chunkFiller, lengthOf, vectorRows, type Batches, type Column } from './chunk-filler.js';
import type { ColumnType, Database } from './database.js';
import { duckDbApi, duckDbBindings } from './duckdb.js';
import { quoteName } from './sql-text.js';

/**
 * Runs a statement over batches as they are made, so that no table need hold them all.
 * @param statement It is given a query of the rows, which it must read once.
 * @param rowsAtOnce The rows that it takes before it works on them for a while. As many are made meanwhile.
 */
export async function scanColumns(
  database: Database,
  columns: Record<string, ColumnType>,
  batches: Batches,
  { statement, rowsAtOnce }: { statement: (select: string) => string; rowsAtOnce: number },
): Promise<void> {
  const api = duckDbApi();
  const names = Object.keys(columns);
  const queue = new BatchQueue(names.length, rowsAtOnce);
  const name = database.uniqueName('scan');
  await database.register(
    api.DuckDBTableFunction.create({
      name,
      bindFunction(info) {
        Object.values(columns).forEach((type, index) => info.addResultColumn(`c${index}`, api[type]));
        info.addResultColumn('waiting', api.BOOLEAN);
      },
      initFunction() {},
      mainFunction: (_, { chunk }) => queue.give(chunk),
    }),
  );
  const select = `SELECT ${names.map((own, index) => `c${index} AS ${quoteName(own)}`).join(', ')} FROM ${name}()
    WHERE CASE WHEN waiting THEN sleep_ms(2) IS NOT NULL ELSE true END`;
  const outcomes = await Promise.allSettled([
    queue.take(batches).finally(() => queue.end()),
    queue.started.then(() => database.run(statement(select))).finally(() => queue.end()),
  ]);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Copies of the batches that DuckDB has yet to ask for. */
class BatchQueue {
  private readonly fill = chunkFiller();
  private readonly waiting: Column[][] = [];
  /** The rows that wait, and those of the first batch that have been given. */
  private rows = 0;
  private given = 0;
  /** The rows since the statement last had as many as it takes at once. */
  private pending = 0;
  private hasEnded = false;
  private wake = () => {};
  private start = () => {};
  /** The first batch may be hours in coming. */
  readonly started = new Promise<void>((start) => (this.start = start));

  constructor(
    private readonly width: number,
    private readonly rowsAtOnce: number,
  ) {}

  async take(batches: Batches): Promise<void> {
    for await (const batch of batches) {
      if (lengthOf(batch[0]) > 0) this.waiting.push(batch.map(copyOf));
      this.rows += lengthOf(batch[0]);
      this.start();
      while (this.rows > this.rowsAtOnce + vectorRows && !this.hasEnded)
        await new Promise<void>((wake) => (this.wake = wake));
      if (this.hasEnded) return;
    }
  }

  end(): void {
    this.hasEnded = true;
    this.start();
    this.wake();
  }

  /** An empty chunk would end the scan, and this cannot wait. So until a batch is ready it gives a row to be ignored. */
  give(chunk: DataChunk): void {
    const duckdb = duckDbBindings();
    // A batch is kept until the next call, as DuckDB is reading its texts.
    if (this.waiting.length > 0 && this.given === lengthOf(this.waiting[0][0]))
      [, this.given] = [this.waiting.shift(), 0];
    const [batch] = this.waiting;
    const rows = batch ? Math.min(vectorRows, lengthOf(batch[0]) - this.given) : Number(!this.hasEnded);
    if (batch) {
      this.fill(chunk, batch, this.given, rows);
      this.given += rows;
      this.rows -= rows;
      this.pending += rows;
    } else {
      duckdb.data_chunk_set_size(chunk, rows);
      for (let index = 0; index < this.width; index++) {
        const vector = duckdb.data_chunk_get_vector(chunk, index);
        duckdb.vector_ensure_validity_writable(vector);
        duckdb.copy_data_to_vector_validity(vector, 0, flags.buffer, 8, 8);
      }
    }
    duckdb.copy_data_to_vector(
      duckdb.data_chunk_get_vector(chunk, this.width),
      0,
      flags.buffer,
      batch ? 8 : 0,
      rows,
    );
    if (batch && this.pending < this.rowsAtOnce) return;
    if (batch) this.pending = 0;
    this.wake();
  }
}

/** One true, and then only false. */
const flags = new Uint8Array(8 + vectorRows).fill(1, 0, 1);

function copyOf(column: Column): Column {
  if (ArrayBuffer.isView(column)) return column.slice();
  return 'places' in column ? { ...column, places: column.places.slice() } : column;
}
