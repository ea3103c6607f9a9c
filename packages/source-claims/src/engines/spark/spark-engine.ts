import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, type OptionPath, type Tables } from '@medvec/sdk';
import { Header, quotePath, type Value } from '@medvec/sdk/tables';
import { listOf, matchPaths } from '@medvec/sdk/unstable';
import type { Engine, Location, Relation } from '../engine.js';
import { Parts } from '../../layouts/parts.js';
import { rowMark } from './session.js';

const rowsPerLiteral = 20_000;
const withNulls = `map('ignoreNullFields', 'false')`;

/** Text as a literal with no punctuation in it, so neither SQL nor spark-sql's `;`, `--` and `${}` can act on it. */
export function sparkText(text: string): string {
  return `'${text.replace(/[^\w /.]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}'`;
}

export class SparkEngine implements Engine {
  readonly text = sparkText;

  constructor(
    private readonly run: (statement: string) => Promise<string[]>,
    private readonly tables: Tables,
  ) {}

  async open({ path, part, table }: Location, _: string[], option: OptionPath): Promise<Relation[]> {
    if (table !== undefined) {
      const from = table.includes('://') ? await this.parquet(table) : `IDENTIFIER(${sparkText(table)})`;
      return [await this.relation(table, from)];
    }
    const relations: Relation[] = [];
    for (const pattern of part ? await new Parts(this.tables).files({ path, part }) : listOf(path)) {
      const types = await this.typesInFirstFile(pattern, [...option, 'path']);
      const glob = pattern.replace(existsSync(pattern) ? /[\\[\]{}*?]/g : /[\\[\]{}]/g, '\\$&');
      const relation = await this.relation(pattern, await this.parquet(`file://${glob}`), types);
      relations.push({ ...relation, file: 'input_file_name()' });
    }
    return relations;
  }

  /** Spark remembers how it made the rows, and makes them again if it loses a worker. */
  async keep(selects: string[]): Promise<string> {
    const name = this.tables.uniqueName('medvec_kept');
    await this.run(`CACHE TABLE ${name} AS ${selects.join(' UNION ALL ')}`);
    return name;
  }

  /** The rows travel inside the statement, so the cluster needs no folder of ours. */
  async load(columns: Record<string, 'VARCHAR' | 'INTEGER'>, rows: Value[][]): Promise<string> {
    const name = this.tables.uniqueName('medvec_loaded');
    const parts = Array.from({ length: Math.ceil(rows.length / rowsPerLiteral) || 1 }, (_, part) => {
      const json = JSON.stringify(rows.slice(part * rowsPerLiteral, (part + 1) * rowsPerLiteral));
      const text = `CAST(unbase64('${Buffer.from(json).toString('base64')}') AS STRING)`;
      return `SELECT explode(from_json(${text}, 'array<array<string>>')) AS cells`;
    });
    const cells = Object.entries(columns).map(
      ([column, type], index) =>
        `CAST(cells[${index}] AS ${type === 'VARCHAR' ? 'STRING' : type}) AS ${column}`,
    );
    await this.run(
      `CREATE TEMPORARY VIEW ${name} AS SELECT ${cells.join(', ')} FROM (${parts.join(' UNION ALL ')})`,
    );
    return name;
  }

  async query<Row>(select: string): Promise<Row[]> {
    const lines = await this.run(`SELECT '${rowMark}' || to_json(struct(*), ${withNulls}) FROM (${select})`);
    return lines.map((line) => JSON.parse(line) as Row);
  }

  private async parquet(address: string): Promise<string> {
    const name = this.tables.uniqueName('medvec_files');
    await this.run(
      `CREATE TEMPORARY VIEW ${name} USING parquet OPTIONS (path ${sparkText(address)}, mergeSchema 'true')`,
    );
    return name;
  }

  /** Columns are renamed by position, so their own names never reach SQL. */
  private async relation(
    shownAs: string,
    source: string,
    fileTypes?: Map<string, string>,
  ): Promise<Relation> {
    const emptyRow = (from: string) => `(SELECT 1) LEFT JOIN (SELECT * FROM ${from} LIMIT 0) AS own`;
    const [{ names }] = await this.query<{ names: string[] }>(
      `SELECT json_object_keys(to_json(struct(own.*), ${withNulls})) AS names FROM ${emptyRow(source)}`,
    );
    const fields = names.map((_, index) => `f${index}`);
    const from = `(SELECT * FROM ${source} AS renamed(${fields.join(', ')}))`;
    const [{ types }] = await this.query<{ types: string[] }>(
      `SELECT array(${fields.map((field) => `typeof(${field})`).join(', ')}) AS types FROM ${emptyRow(from)}`,
    );
    const header = new Header(shownAs, names);
    const cell = (column: string) => {
      const index = header.columns.indexOf(column);
      return asText(fields[index], types[index], fileTypes?.get(names[index]));
    };
    return { header, from, cell };
  }

  /** It also finds a file that is not Parquet, before Spark has been started for nothing. */
  private async typesInFirstFile(pattern: string, option: OptionPath): Promise<Map<string, string>> {
    const [first] = matchPaths(pattern);
    const [file] = statSync(first).isDirectory() ? matchPaths(join(first, '*.parquet')) : [first];
    if (file === undefined) return new Map();
    const columns = await this.tables
      .query<{ column_name: string; column_type: string }>(`DESCRIBE FROM read_parquet(${quotePath(file)})`)
      .catch((cause: unknown) => {
        const advice = 'Convert it, name a catalogue `table` over it, or remove `engine`.';
        throw new InputError(`Spark is given only Parquet files, and ${file} is not one. ${advice}`, {
          option,
          cause,
        });
      });
    return new Map(columns.map((column) => [column.column_name, column.column_type]));
  }
}

/** The same text as DuckDB gives for the value. */
function asText(field: string, type: string, fileType = ''): string {
  if (type === 'bigint' && fileType.startsWith('TIMESTAMP')) {
    return `CAST(timestamp_micros(${field} DIV 1000) AS STRING)`;
  }
  if (type.startsWith('decimal')) {
    const unpadded = `regexp_replace(CAST(${field} AS STRING), '([.][0-9]*[1-9])0+$|[.]0+$', '$1')`;
    // Spark may write zero as 0E-10.
    return `CASE WHEN ${field} = 0 THEN '0' ELSE ${unpadded} END`;
  }
  if (type !== 'double' && type !== 'float') return `nullif(CAST(${field} AS STRING), '')`;
  return `CASE WHEN ${field} % 1 = 0 AND abs(${field}) < 1e18 THEN CAST(CAST(${field} AS BIGINT) AS STRING)
    WHEN NOT isnan(${field}) THEN CAST(${field} AS STRING) END`;
}
