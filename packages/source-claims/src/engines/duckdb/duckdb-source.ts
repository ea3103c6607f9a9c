import type {
  Corpus,
  EventQuery,
  Log,
  OptionPath,
  PatientEvents,
  PatientRow,
  PatientTable,
  Person,
} from '@medvec/sdk';
import { fromIsoDay } from '@medvec/sdk/patients';
import { eventsAt, once, sumOf, type EventBatch } from '@medvec/sdk/unstable';
import { ClaimsSource } from '../../claims-source.js';
import { readPeople } from '../../people/read-people.js';
import { readPatientRows } from '../../rows/patient-rows.js';
import type { DatedRows } from './dated-rows.js';
import { LocalStore } from './local-store.js';
import { batchPatients } from './patient-events.js';
import { writeBags } from './write-bags.js';

/** Claims read on this machine, into bags on disk. */
export class DuckDbSource extends ClaimsSource<DatedRows> {
  protected readonly engine = this.duckDb;
  protected readonly store = new LocalStore(this.duckDb, this.split, this.interval, this.services);

  async corpus(): Promise<Corpus> {
    await this.requirePairs();
    return (await this.bags()).corpus;
  }

  async *events(query: EventQuery = {}): AsyncGenerator<PatientEvents> {
    for await (const batch of this.eventBatches(query)) {
      for (const [place, patient] of batch.patients.entries())
        yield { patient, heldOut: batch.heldOut[place], events: eventsAt(batch, place) };
    }
  }

  async *eventBatches(query: EventQuery = {}): AsyncGenerator<EventBatch> {
    yield* batchPatients(this.services.tables, await this.read(), await this.sorted(), query);
  }

  patientRows(table: PatientTable, log: Log, option?: OptionPath): AsyncIterable<PatientRow> {
    return readPatientRows(table, { tables: this.services.tables, log }, option);
  }

  readonly people = this.options.people && (() => this.eachPerson());

  private async *eachPerson(): AsyncGenerator<Person> {
    yield* (await this.peopleRead())();
  }

  private readonly peopleRead = once(async () => {
    const lastDay = fromIsoDay((await this.read()).report.dates?.last ?? '') ?? -Infinity;
    return readPeople(this.options.people!, { engine: this.duckDb, log: this.services.log, lastDay });
  });

  protected async countPatients() {
    const { heldOut } = await this.sorted();
    return { read: heldOut.length, heldOut: sumOf(heldOut) };
  }

  private async sorted() {
    return this.store.sorted((await this.read()).tables);
  }

  protected readonly bags = once(async () =>
    writeBags(await this.read(), await this.sorted(), this.minPatients, this.services),
  );
}
