import { appendColumns, type Column, type Texts } from './append-columns.js';
import type { ColumnType, Database } from './database.js';
import { quoteName } from './sql-text.js';

const textsPerLoad = 1 << 16;

/** A column to be written. Text that repeats may be places in a list, which may be kept, and grow, from batch to batch. */
export type OutputColumn = Column | { texts: Texts; places: Uint32Array };
export type OutputBatches = Iterable<OutputColumn[]> | AsyncIterable<OutputColumn[]>;

/**
 * Loads batches into tables, and gives a query of their rows and a way to drop them. A text waits as its place in a
 * list, since DuckDB takes in numbers many times faster, and looks them up on all threads.
 */
export async function stageColumns(
  database: Database,
  columns: Record<string, ColumnType>,
  batches: OutputBatches,
) {
  const types = Object.values(columns);
  const lists: (TextList | undefined)[] = [];
  for (const type of types) lists.push(type === 'VARCHAR' ? await TextList.create(database) : undefined);
  const table = await database.create(
    Object.fromEntries(types.map((type, index) => [`c${index}`, lists[index] ? 'INTEGER' : type])),
  );
  async function* numbered() {
    for await (const batch of batches) {
      yield batch.map((column, index) => lists[index]?.placesOf(column) ?? (column as Column));
      for (const list of lists) await list?.load(textsPerLoad);
    }
  }
  await appendColumns(database, table, numbered());
  for (const list of lists) await list?.load(1);

  // An ENUM would be written sooner, but on several threads DuckDB 2.0 then loses some of its texts.
  const selected = Object.keys(columns).map((name, index) => {
    const list = lists[index] && `(SELECT list(text ORDER BY place) FROM ${lists[index].table})`;
    return `${list ? `${list}[c${index}]` : `c${index}`} AS ${quoteName(name)}`;
  });
  const tables = [table, ...lists.flatMap((list) => list?.table ?? [])];
  return {
    select: `(SELECT ${selected.join(', ')} FROM ${table})`,
    drop: () => database.run(tables.map((name) => `DROP TABLE ${name}`).join('; ')),
  };
}

/** One column's texts, at places from 1 on. */
class TextList {
  private length = 0;
  private room = new Int32Array();
  private waiting: (string | null)[] = [];
  /** The batches' last list, and the places here of its texts. */
  private last = { texts: [] as Texts, places: [] as number[] };

  static async create(database: Database): Promise<TextList> {
    return new TextList(database, await database.create({ place: 'INTEGER', text: 'VARCHAR' }));
  }

  private constructor(
    private readonly database: Database,
    readonly table: string,
  ) {}

  /** They last until it is called again. */
  placesOf(column: OutputColumn): Int32Array {
    const { texts, places } = 'places' in column ? column : { texts: column as Texts, places: undefined };
    if (texts !== this.last.texts || !places) this.last = { texts, places: [] };
    const own = this.last.places;
    while (own.length < texts.length) {
      this.waiting.push(texts[own.length]);
      own.push(++this.length);
    }
    if (!places) return Int32Array.from(own);
    if (this.room.length < places.length) this.room = new Int32Array(2 * places.length);
    return lookUp(own, places, this.room);
  }

  /** Loads the texts that wait, if there are at least so many. */
  async load(fewest: number): Promise<void> {
    const { waiting, length } = this;
    if (waiting.length < fewest) return;
    this.waiting = [];
    const places = Int32Array.from(waiting, (_, at) => length - waiting.length + at + 1);
    await appendColumns(this.database, this.table, [[places, waiting]]);
  }
}

function lookUp(values: number[], places: Uint32Array, room: Int32Array): Int32Array {
  for (let row = 0; row < places.length; row++) room[row] = values[places[row]];
  return room.subarray(0, places.length);
}
