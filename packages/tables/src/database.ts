import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBDataChunk, DuckDBInstance } from '@duckdb/node-api';
import { messageOf } from '@medvec/core';
import { quoteName } from './sql-text.js';

export interface DatabaseSettings {
  /** A folder that only the user can read. Nothing is written anywhere else. */
  scratch: string;
  threads: number;
  signal?: AbortSignal;
}

export type ColumnType = 'VARCHAR' | 'INTEGER' | 'UINTEGER' | 'FLOAT' | 'DOUBLE' | 'BOOLEAN';
export type Value = string | number | boolean | null;

/** Given the message of a failed statement: whether it has mended the cause. It may throw a better error. */
type Remedy = (message: string) => Promise<boolean>;

/** Leaves room for DuckDB's own overshoot and for JavaScript in a process of 4 GB. */
const memoryLimit = '2GB';
/** Each thread holds buffers that cannot spill, and more would not fit within the limit. */
const mostThreads = 8;

/** An embedded DuckDB that starts on first use. Each statement has its own connection, so they may overlap. */
export class Database {
  private instance: Promise<DuckDBInstance> | undefined;
  private readonly connections = new Set<DuckDBConnection>();
  private readonly remedies: Remedy[] = [];
  private readonly id = randomUUID().slice(0, 8);
  private names = 0;
  readonly folder: string;
  readonly signal: AbortSignal | undefined;

  constructor(private readonly settings: DatabaseSettings) {
    this.folder = join(settings.scratch, `tables-${this.id}`);
    this.signal = settings.signal;
  }

  uniqueName(stem: string): string {
    return `${stem}_${++this.names}`;
  }

  scratchFile(extension: string): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return join(this.folder, `${this.uniqueName('scratch')}.${extension}`);
  }

  onFailure(remedy: Remedy): void {
    this.remedies.push(remedy);
  }

  async run(sql: string): Promise<void> {
    const tried = new Set<Remedy>();
    for (;;) {
      const { connection, release } = await this.connect();
      try {
        return void (await connection.run(sql));
      } catch (error) {
        await this.recover(error, tried);
      } finally {
        release();
      }
    }
  }

  /** `convert` gets each chunk, and how many of its first rows were already given before a second attempt. */
  async *chunks<Batch>(
    sql: string,
    convert: (chunk: DuckDBDataChunk, from: number, names: string[]) => Batch,
  ): AsyncGenerator<Batch> {
    const tried = new Set<Remedy>();
    for (let given = 0; ;) {
      const { connection, release } = await this.connect();
      let result;
      try {
        result = await connection.stream(sql);
        const names = result.columnNames();
        let seen = 0;
        for await (const chunk of result) {
          this.signal?.throwIfAborted();
          const from = given - seen;
          seen += chunk.rowCount;
          if (seen <= given) continue;
          given = seen;
          yield convert(chunk, from, names);
        }
        return this.signal?.throwIfAborted();
      } catch (error) {
        await this.recover(error, tried);
      } finally {
        result?.closeSync();
        release();
      }
    }
  }

  async load(
    columns: Record<string, ColumnType>,
    rows: Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>,
  ): Promise<string> {
    const name = this.uniqueName('loaded');
    const types = Object.values(columns);
    const definitions = Object.entries(columns).map(([column, type]) => `${quoteName(column)} ${type}`);
    await this.run(`CREATE TABLE ${name} (${definitions.join(', ')})`);
    const { connection, release } = await this.connect();
    try {
      const appender = await connection.createAppender(name);
      for await (const row of rows) {
        this.signal?.throwIfAborted();
        types.forEach((type, index) => {
          const value = row[index];
          if (value == null) appender.appendNull();
          else if (type === 'VARCHAR') appender.appendVarchar(String(value));
          else if (type === 'BOOLEAN') appender.appendBoolean(Boolean(value));
          else appender.appendDouble(Number(value));
        });
        appender.endRow();
      }
      appender.closeSync();
    } finally {
      release();
    }
    return name;
  }

  async close(): Promise<void> {
    const instance = await this.instance?.catch(() => undefined);
    for (const connection of this.connections) connection.interrupt();
    instance?.closeSync();
  }

  private async recover(error: unknown, tried: Set<Remedy>): Promise<void> {
    this.signal?.throwIfAborted();
    for (const remedy of this.remedies) {
      if (!tried.has(remedy) && (await remedy(messageOf(error)))) return void tried.add(remedy);
    }
    throw error;
  }

  private async connect() {
    const connection = await (await (this.instance ??= this.start())).connect();
    // An interrupt is lost if it comes before the statement has begun, so it is repeated.
    let timer: NodeJS.Timeout | undefined;
    const interrupt = () => (timer = setInterval(() => connection.interrupt(), 20).unref());
    const release = () => {
      clearInterval(timer);
      this.signal?.removeEventListener('abort', interrupt);
      this.connections.delete(connection);
      connection.closeSync();
    };
    this.connections.add(connection);
    this.signal?.addEventListener('abort', interrupt);
    if (this.signal?.aborted) release();
    this.signal?.throwIfAborted();
    return { connection, release };
  }

  private async start(): Promise<DuckDBInstance> {
    const { DuckDBInstance } = await import('@duckdb/node-api');
    const instance = await DuckDBInstance.create(':memory:', {
      threads: String(Math.min(this.settings.threads, mostThreads)),
      memory_limit: memoryLimit,
      // Without these two, what a large sort used stays with the process all through training.
      allocator_background_threads: 'true',
      enable_external_file_cache: 'false',
      temp_directory: this.scratchFile('spill'),
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      allow_community_extensions: 'false',
    });
    const connection = await instance.connect();
    await connection.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'`);
    connection.closeSync();
    return instance;
  }
}
