import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DuckDBAppender, DuckDBDataChunk, DuckDBInstance } from '@duckdb/node-api';
import { messageOf, once } from '@medvec/core';
import { quoteName } from './sql-text.js';
import { duckDbApi } from './duckdb.js';

export interface DatabaseSettings {
  /** A folder that only the user can read. Nothing is written anywhere else. */
  scratch: string;
  threads: number;
  signal?: AbortSignal;
}

/** A DATE is given as text, such as 2010-01-31. */
export type ColumnType = 'VARCHAR' | 'INTEGER' | 'UINTEGER' | 'FLOAT' | 'DOUBLE' | 'BOOLEAN' | 'DATE';
export type Value = string | number | boolean | null;

/** Given the message of a failed statement: whether it has mended the cause. It may throw a better error. */
type Remedy = (message: string) => Promise<boolean>;

/** Leaves room for DuckDB's own overshoot and for JavaScript in a process of 4 GB. */
const memoryLimit = '2GB';
/** Each thread holds buffers that cannot spill, and more would not fit within the limit. */
const mostThreads = 8;
/** With a small buffer, DuckDB makes rows while the caller uses others, and not in bursts between. */
const inAnyOrder = `SET SESSION preserve_insertion_order = false; SET SESSION max_streaming_buffer_size = '1MB'`;

/** An embedded DuckDB that starts on first use. Each statement has its own connection, so they may overlap. */
export class Database {
  private instance: Promise<DuckDBInstance> | undefined;
  private readonly remedies: Remedy[] = [];
  private readonly id = randomUUID().slice(0, 8);
  private readonly running = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  private readonly views = new Map<string, () => Promise<void>>();
  private names = 0;
  readonly folder: string;
  /** Aborts with the caller's signal, or on closing. */
  readonly signal: AbortSignal;

  constructor(private readonly settings: DatabaseSettings) {
    this.folder = join(settings.scratch, `tables-${this.id}`);
    this.signal = AbortSignal.any([this.closing.signal, ...(settings.signal ? [settings.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  uniqueName(stem: string): string {
    return `${stem}_${++this.names}`;
  }

  scratchFile(extension: string): string {
    this.signal.throwIfAborted();
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return join(this.folder, `${this.uniqueName('scratch')}.${extension}`);
  }

  onFailure(remedy: Remedy): void {
    this.remedies.push(remedy);
  }

  /** Leaves the work of making a view until a statement names it. `define` makes it with `runNow`. */
  defineOnUse(view: string, define: () => Promise<void>): void {
    this.views.set(view, once(define));
  }

  async run(sql: string): Promise<void> {
    await this.defineViewsIn(sql);
    await this.runNow(sql);
  }

  async runNow(sql: string): Promise<void> {
    const tried = new Set<Remedy>();
    for (;;) {
      const { connection, release } = await this.connect();
      try {
        return void (await this.track(connection.run(sql)));
      } catch (error) {
        await this.recover(error, tried);
      } finally {
        release();
      }
    }
  }

  /**
   * `convert` gets each chunk, and how many of its first rows were already given before a second attempt.
   * @param restart With this, rows come in any order, which is quicker. It hears that a second attempt gives all again.
   */
  async *chunks<Batch>(
    sql: string,
    convert: (chunk: DuckDBDataChunk, from: number, names: string[]) => Batch,
    restart?: () => Promise<void>,
  ): AsyncGenerator<Batch> {
    await this.defineViewsIn(sql);
    const tried = new Set<Remedy>();
    for (let given = 0; ;) {
      const { connection, release } = await this.connect();
      let result;
      let next: Promise<DuckDBDataChunk | null> | undefined;
      try {
        if (restart) await this.track(connection.run(inAnyOrder));
        result = await this.track(connection.stream(sql));
        const names = result.columnNames();
        let seen = 0;
        for (let chunk = await this.track(result.fetchChunk()); chunk?.rowCount; chunk = await next) {
          this.signal.throwIfAborted();
          // DuckDB makes the next chunk while the caller uses this one, and a failure is heard in its turn.
          next = this.track(result.fetchChunk());
          next.catch(() => {});
          const from = given - seen;
          seen += chunk.rowCount;
          if (seen <= given) continue;
          given = seen;
          yield convert(chunk, from, names);
        }
        return this.signal.throwIfAborted();
      } catch (error) {
        await this.recover(error, tried);
        if (restart) {
          given = 0;
          await restart();
        }
      } finally {
        await next?.catch(() => {});
        result?.closeSync();
        release();
      }
    }
  }

  /** Makes an empty table, and gives its name. */
  async create(columns: Record<string, ColumnType>): Promise<string> {
    const name = this.uniqueName('loaded');
    const definitions = Object.entries(columns).map(([column, type]) => `${quoteName(column)} ${type}`);
    await this.run(`CREATE TABLE ${name} (${definitions.join(', ')})`);
    return name;
  }

  async append(table: string, add: (appender: DuckDBAppender) => Promise<void>): Promise<void> {
    const { connection, release } = await this.connect();
    try {
      const appender = await connection.createAppender(table);
      await add(appender);
      appender.closeSync();
    } finally {
      release();
    }
  }

  async load(
    columns: Record<string, ColumnType>,
    rows: Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>,
  ): Promise<string> {
    const name = await this.create(columns);
    const types = Object.values(columns);
    await this.append(name, async (appender) => {
      for await (const row of rows) {
        this.signal.throwIfAborted();
        types.forEach((type, index) => {
          const value = row[index];
          if (value == null) appender.appendNull();
          else if (type === 'VARCHAR' || type === 'DATE') appender.appendVarchar(String(value));
          else if (type === 'BOOLEAN') appender.appendBoolean(Boolean(value));
          else appender.appendDouble(Number(value));
        });
        appender.endRow();
      }
    });
    return name;
  }

  /** Waits for statements to stop, since one that ran on could write a file after its folder was cleared. */
  async close(): Promise<void> {
    this.closing.abort(new Error('The tables were closed.'));
    const instance = await this.instance?.catch(() => undefined);
    await Promise.allSettled(this.running);
    instance?.closeSync();
  }

  private async defineViewsIn(sql: string): Promise<void> {
    for (const [name] of sql.matchAll(/\b[a-z]+_\d+\b/g)) await this.views.get(name)?.();
  }

  private track<Result>(statement: Promise<Result>): Promise<Result> {
    this.running.add(statement);
    return statement.finally(() => this.running.delete(statement));
  }

  private async recover(error: unknown, tried: Set<Remedy>): Promise<void> {
    this.signal.throwIfAborted();
    for (const remedy of this.remedies) {
      if (!tried.has(remedy) && (await remedy(messageOf(error)))) return void tried.add(remedy);
    }
    throw error;
  }

  private async connect() {
    this.signal.throwIfAborted();
    const connection = await this.track(
      (this.instance ??= this.start()).then((instance) => instance.connect()),
    );
    // An interrupt is lost if it comes before the statement has begun, so it is repeated.
    let timer: NodeJS.Timeout | undefined;
    const interrupt = () => (timer = setInterval(() => connection.interrupt(), 20).unref());
    const release = () => {
      clearInterval(timer);
      this.signal.removeEventListener('abort', interrupt);
      connection.closeSync();
    };
    this.signal.addEventListener('abort', interrupt);
    if (this.signal.aborted) release();
    this.signal.throwIfAborted();
    return { connection, release };
  }

  private async start(): Promise<DuckDBInstance> {
    const { DuckDBInstance } = duckDbApi();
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
