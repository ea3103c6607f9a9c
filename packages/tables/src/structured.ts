import { InputError, once } from '@medvec/core';
import { checkGzip, isGzip } from './bytes.js';
import { checkColumnCount, distinctNames, mostColumns } from './columns.js';
import type { Database } from './database.js';
import type { Hints } from './layout.js';
import { codeParquet } from './parquet/code-parquet.js';
import { schemaText } from './parquet/footer.js';
import { queryObjects, streamRows } from './results.js';
import { quoteName, quotePath, quoteText } from './sql-text.js';
import type { Format } from './table.js';

export async function openParquet(database: Database, path: string, hints: Hints): Promise<Format> {
  blameFile(database, path, 'Parquet');
  const source = `read_parquet(${quotePath(path)}, hive_partitioning = false)`;
  const described = await describe(database, path, source);
  const cells = described.map((column) => asText(quoteName(column.column_name), column.column_type));
  const names = described.map((column) => column.column_name);
  const types = described.map((column) => column.column_type);
  return {
    ...throughView(database, source, names, cells, hints),
    code: (places, coder) => codeParquet(path, { coder, places, types, signal: database.signal }),
  };
}

type Described = { column_name: string; column_type: string }[];

/** By schema. DuckDB takes milliseconds to describe a file, and a table may be thousands that are alike. */
const descriptions = new WeakMap<Database, Map<string, Described>>();

async function describe(database: Database, path: string, source: string): Promise<Described> {
  if (!descriptions.has(database)) descriptions.set(database, new Map());
  const known = descriptions.get(database)!;
  const schema = await schemaText(path).catch(() => path);
  if (!known.has(schema)) known.set(schema, await queryObjects(database, `DESCRIBE FROM ${source}`));
  return known.get(schema)!;
}

function asText(column: string, type: string): string {
  if (/^(STRUCT|MAP)|\]$/.test(type)) return `to_json(${column})::VARCHAR`;
  if (type === 'VARCHAR') return `nullif(${column}, '')`;
  if (type.startsWith('DECIMAL')) {
    // Oracle and Spark pad every number to the column's scale, so the zeros say nothing of the value.
    const unpadded = `regexp_replace(${column}::VARCHAR, '([.][0-9]*[1-9])0+$|[.]0+$', '\\1')`;
    return `regexp_replace(${unpadded}, '^(-?)([.]|$)', '\\10\\2')`;
  }
  if (type !== 'DOUBLE' && type !== 'FLOAT') return `${column}::VARCHAR`;
  // pandas stores whole numbers as floats once a column has a gap, and patient 7 must not become 7.0.
  return `nullif(regexp_replace(${column}::VARCHAR, '\\.0$', ''), 'nan')`;
}

/** An object a line, or one array of them. Each key is a column, and nested values are JSON text. */
export async function openJson(database: Database, path: string, hints: Hints): Promise<Format> {
  blameFile(database, path, 'JSON');
  const compression = (await isGzip(path)) ? 'gzip' : 'uncompressed';
  if (compression === 'gzip') await checkGzip(path, database.signal);
  const file = `${quotePath(path)}, format = 'auto', compression = '${compression}', hive_partitioning = false`;
  // Any row may bring a key of its own, so a sample would not do.
  const found = await queryObjects<{ key: string }>(
    database,
    `SELECT key FROM (SELECT json_keys(json) AS keys FROM read_json_objects(${file}) GROUP BY ALL),
       unnest(keys) WITH ORDINALITY AS listed(key, position)
     WHERE key <> '' GROUP BY key ORDER BY min(position), key LIMIT ${mostColumns + 1}`,
  );
  const keys = found.map(({ key }) => key);
  checkColumnCount(path, keys.length);
  if (keys.length === 0) throw new InputError(`${path} holds no JSON objects.`);
  const types = keys.map((key) => `${quoteText(key)}: 'VARCHAR'`);
  const source = `read_json(${file}, records = true, columns = {${types.join(', ')}})`;
  const cells = keys.map((key) => `nullif(${quoteName(key)}, '')`);
  return throughView(database, source, keys, cells, hints);
}

function blameFile(database: Database, path: string, format: string): void {
  database.onFailure((message) => {
    if (!message.includes(path)) return Promise.resolve(false);
    throw new InputError(`${path} cannot be read as ${format}. ${message.split('\n')[0]}`);
  });
}

function throughView(
  database: Database,
  source: string,
  names: string[],
  cells: string[],
  { verbatim }: Hints,
): Format {
  const trim = (cell: string) => (verbatim ? cell.trimEnd() : cell.trim());
  const columns = distinctNames(names);
  const relation = once(() => {
    const view = database.uniqueName('file');
    const selected = cells.map((cell, index) => `${cell} AS ${quoteName(columns[index])}`);
    database.defineOnUse(view, () =>
      database.runNow(`CREATE VIEW ${view} AS SELECT ${selected.join(', ')} FROM ${source}`),
    );
    return Promise.resolve(view);
  });
  return {
    columns,
    relation,
    async *batches(indices) {
      const selected = indices.map((index) => quoteName(columns[index]));
      let line = 0;
      for await (const rows of streamRows(
        database,
        `SELECT ${selected.join(', ')} FROM ${await relation()}`,
      )) {
        yield rows.map((row) => ({ cells: row.map((cell) => trim(String(cell ?? ''))), line: ++line }));
      }
    },
  };
}
