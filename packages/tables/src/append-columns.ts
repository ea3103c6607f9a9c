import { chunkFiller, lengthOf, vectorRows, type Batches } from './chunk-filler.js';
import type { Database } from './database.js';
import { duckDbApi } from './duckdb.js';

export async function appendColumns(database: Database, table: string, batches: Batches): Promise<void> {
  const fill = chunkFiller();
  await database.append(table, async (appender) => {
    const types = Array.from({ length: appender.columnCount }, (_, index) => appender.columnType(index));
    const rows = duckDbApi().DuckDBDataChunk.create(types);
    for await (const batch of batches) {
      database.signal.throwIfAborted();
      for (let from = 0, length = lengthOf(batch[0]); from < length; from += vectorRows) {
        rows.reset();
        fill(rows.chunk, batch, from, Math.min(vectorRows, length - from));
        appender.appendDataChunk(rows);
      }
    }
  });
}
