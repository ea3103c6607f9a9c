import {
  once,
  type Corpus,
  type EventQuery,
  type Log,
  type OptionPath,
  type PatientEvents,
  type PatientRow,
  type PatientTable,
  type Person,
} from '@medvec/sdk';
import { fromIsoDay } from '@medvec/sdk/patients';
import { ClaimsSource } from '../../claims-source.js';
import { readPeople } from '../../people/read-people.js';
import { readPatientRows } from '../../rows/patient-rows.js';
import { streamPatients } from './patient-events.js';
import { numberPatients, writeBags } from './write-bags.js';

/** Claims read on this machine, into bags on disk. */
export class DuckDbSource extends ClaimsSource {
  protected readonly engine = this.duckDb;

  async corpus(): Promise<Corpus> {
    await this.requirePairs();
    return (await this.bags()).corpus;
  }

  async *events(query: EventQuery = {}): AsyncGenerator<PatientEvents> {
    const byEncounter = this.interval === 'encounter';
    yield* streamPatients(this.services.tables, await this.read(), await this.patients(), {
      ...query,
      byEncounter,
    });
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

  protected async countHeldOut(): Promise<number> {
    const select = `SELECT count(*) AS n FROM ${await this.patients()} WHERE held_out`;
    return (await this.engine.query<{ n: number }>(select))[0].n;
  }

  private readonly patients = once(async () => numberPatients(this.duckDb, await this.read(), this.split));

  protected readonly bags = once(async () =>
    writeBags(await this.read(), await this.patients(), this.options, this.services),
  );
}
