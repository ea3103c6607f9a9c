import { inject, injectable, once, tokens } from '@medvec/core';
import type { Corpus, Log, PatientEvents, Progress } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { ClaimsSource } from '../../claims-source.js';
import { DuckDbEngine } from './duckdb-engine.js';
import type { ClaimsOptions } from '../../options/options.js';
import { streamPatients } from './patient-events.js';
import { readEvents } from '../../events/read-events.js';
import { numberPatients, writeBags } from './write-bags.js';

/** Claims read on this machine, into bags on disk. */
@injectable()
export class DuckDbSource extends ClaimsSource {
  protected readonly duckDb: DuckDbEngine;
  readonly interval: string;

  constructor(
    @inject(tokens.options) protected readonly options: ClaimsOptions,
    @inject(tokens.tables) private readonly tables: Tables,
    @inject(tokens.scratch) private readonly scratch: string,
    @inject(tokens.log) protected readonly log: Log,
    @inject(tokens.progress) private readonly progress: Progress,
    @inject(tokens.signal) private readonly signal: AbortSignal,
  ) {
    super();
    this.duckDb = new DuckDbEngine(tables);
    this.interval = options.interval!;
  }

  async corpus(): Promise<Corpus> {
    await this.requirePairs();
    return (await this.bags()).corpus;
  }

  async *events(): AsyncGenerator<PatientEvents> {
    yield* streamPatients(this.tables, await this.read(), await this.patients());
  }

  protected readonly read = once(() => {
    const { tables, log, progress } = this;
    return readEvents(this.options, { engine: this.duckDb, duckDb: this.duckDb, tables, log, progress });
  });

  private readonly patients = once(async () => numberPatients(this.tables, await this.read()));

  protected readonly bags = once(async () => {
    const { tables, scratch, log, progress, signal } = this;
    return writeBags(await this.read(), await this.patients(), this.options, {
      tables,
      scratch,
      log,
      progress,
      signal,
    });
  });
}
