import { once, type Corpus, type PatientEvents } from '@medvec/sdk';
import { ClaimsSource } from '../../claims-source.js';
import { streamPatients } from './patient-events.js';
import { numberPatients, writeBags } from './write-bags.js';

/** Claims read on this machine, into bags on disk. */
export class DuckDbSource extends ClaimsSource {
  protected readonly engine = this.duckDb;

  async corpus(): Promise<Corpus> {
    await this.requirePairs();
    return (await this.bags()).corpus;
  }

  async *events(): AsyncGenerator<PatientEvents> {
    yield* streamPatients(this.services.tables, await this.read(), await this.patients());
  }

  private readonly patients = once(async () => numberPatients(this.services.tables, await this.read()));

  protected readonly bags = once(async () =>
    writeBags(await this.read(), await this.patients(), this.options, this.services),
  );
}
