import { appendColumns, type Batches, type Texts } from './append-columns.js';
import type { ColumnType, Database } from './database.js';
import { quoteName } from './sql-text.js';

/** A KEY is text that every batch gives as places in one list, which may grow, but not with the number of rows. */
export type OutputType = ColumnType | 'KEY';

/**
 * Loads batches into tables, and gives a query of their rows and a way to drop them. A key waits as its place, since
 * DuckDB takes in numbers faster. Other text cannot: a look-up takes longer the longer its list is.
 */
export async function stageColumns(
  database: Database,
  columns: Record<string, OutputType>,
  batches: Batches,
) {
  const types = Object.values(columns);
  const table = await database.create(
    Object.fromEntries(types.map((type, index) => [`c${index}`, type === 'KEY' ? 'INTEGER' : type])),
  );
  const lists = new Map<number, Texts>();
  async function* numbered() {
    for await (const batch of batches) {
      yield batch.map((column, index) => {
        if (types[index] !== 'KEY' || !('places' in column)) return column;
        lists.set(index, column.texts);
        return new Int32Array(column.places.buffer, column.places.byteOffset, column.places.length);
      });
    }
  }
  await appendColumns(database, table, numbered());

  const [tables, selected] = [[table], [] as string[]];
  for (const [index, name] of Object.keys(columns).entries()) {
    let cell = `c${index}`;
    if (types[index] === 'KEY') {
      const list = await loadList(database, lists.get(index) ?? []);
      tables.push(list);
      // An ENUM would be written sooner, but on several threads DuckDB 2.0 then loses some of its texts.
      cell = `(SELECT list(text ORDER BY place) FROM ${list})[${cell} + 1]`;
    }
    selected.push(`${cell} AS ${quoteName(name)}`);
  }
  return {
    select: `(SELECT ${selected.join(', ')} FROM ${table})`,
    drop: () => database.run(tables.map((name) => `DROP TABLE ${name}`).join('; ')),
  };
}

async function loadList(database: Database, texts: Texts): Promise<string> {
  const table = await database.create({ place: 'INTEGER', text: 'VARCHAR' });
  await appendColumns(database, table, [[Int32Array.from(texts.keys()), texts]]);
  return table;
}
