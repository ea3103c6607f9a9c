import { Gate, InputError, message } from '@medvec/sdk';
import type { ConceptSource, DataReport, SourceSummary, Vocabulary } from '@medvec/sdk';
import { bagLimits, formatCount, once } from '@medvec/sdk/unstable';
import { describeSizes, type BagSizes } from './bags/bag-sizes.js';
import { fullKey } from './events/code-cells.js';
import type { Engine } from './engines/engine.js';
import { DuckDbEngine } from './engines/duckdb/duckdb-engine.js';
import { readCodeBook, readNames } from './events/labels.js';
import type { ClaimsOptions } from './options/options.js';
import { readEvents } from './events/read-events.js';
import { Split } from './events/split.js';
import type { Store, StoredRows } from './events/store.js';
import type { ClaimsServices } from './services.js';
import type { Selection } from './bags/vocabulary.js';

/** What either engine knows of the bags once it has made them. */
export interface Bags {
  patients: number;
  /** The training patients who have an event, rare or not. */
  withEvents: number;
  sizes: BagSizes;
  selection: Selection;
}

const noPairs =
  'No bag holds two concepts, so there is nothing to learn from. Lengthen `interval`, lower `minPatients`, or read more columns of codes.';

const outsized = message`Where pairs are counted, a bag of more than ${formatCount(bagLimits.largest)} concepts is split into parts, and these records have one. Check that no id in \`patient\` stands for many people, or shorten \`interval\`.`;

/** The part of a source that is the same on both engines. */
export abstract class ClaimsSource<Rows extends StoredRows> implements ConceptSource {
  readonly minPatients: number;
  readonly interval: string;
  readonly holdsOut: boolean;
  readonly until: number | undefined;
  protected readonly split: Split;
  /** Dictionaries of labels are read on this machine, whatever the engine. */
  protected readonly duckDb: DuckDbEngine;
  protected abstract readonly engine: Engine;
  protected abstract readonly store: Store<Rows>;
  /** All whom the tables name, and those of them who are held out. */
  protected abstract countPatients(): Promise<{ read: number; heldOut: number }>;
  protected abstract bags(): Promise<Bags>;

  constructor(
    protected readonly options: ClaimsOptions,
    protected readonly services: ClaimsServices,
  ) {
    this.minPatients = options.minPatients;
    this.interval = options.interval!;
    this.split = new Split(options, services);
    this.holdsOut = this.split.holdsOut;
    this.until = this.split.until;
    this.duckDb = new DuckDbEngine(services.tables, this.split);
  }

  protected readonly read = once(() => {
    const { tables, labels, log, progress } = this.services;
    const { engine, store, duckDb, split } = this;
    return readEvents(this.options, { engine, store, duckDb, split, labels, tables, log, progress });
  });

  private readonly names = once(async () =>
    readNames(this.duckDb, this.options, (await this.read()).concepts),
  );

  async labels(stricter?: Gate): Promise<Map<string, string>> {
    const labels = new Map<string, string>();
    if (!this.options.labels) return labels;
    const gate = new Gate(Math.max(this.minPatients, stricter?.minPatients ?? 0));
    const nameOf = await this.names();
    const { concepts, learnt } = await this.read();
    for (const [index, concept] of concepts.entries()) {
      const name = nameOf(concept.key, gate);
      if (name === undefined || !learnt.has(fullKey(concept))) continue;
      if (concept.suffix === undefined) labels.set(concept.key, name);
      else if (gate.passes((await this.bags()).selection.patients[index]))
        labels.set(fullKey(concept), `${name} (${concept.suffix})`);
    }
    return labels;
  }

  async recoding(stricter: Gate): Promise<Record<string, string>> {
    return (await this.read()).choices(new Gate(Math.max(this.minPatients, stricter.minPatients)));
  }

  async gemChoices() {
    return (await this.read()).gemChoices();
  }

  readonly codeBook = (systems: readonly string[]) => readCodeBook(this.duckDb, this.options, systems);

  async vocabulary(): Promise<Vocabulary> {
    return (await this.bags()).selection.vocabulary;
  }

  async patientsPerConcept(): Promise<Float64Array> {
    const { ids, patients, vocabulary } = (await this.bags()).selection;
    const counts = new Float64Array(vocabulary.keys.length);
    for (const [concept, id] of ids.entries()) if (id >= 0) counts[id] = patients[concept];
    return counts;
  }

  async summary(): Promise<SourceSummary> {
    const { patients, sizes, selection } = await this.bags();
    const { bags, mentions } = describeSizes(sizes);
    return {
      patients,
      bags,
      concepts: selection.vocabulary.keys.length,
      mentions,
      ...(this.holdsOut && { heldOut: (await this.countPatients()).heldOut }),
    };
  }

  readonly report = once(async (): Promise<DataReport> => {
    const { sizes, selection } = await this.bags();
    const { bagSizes } = describeSizes(sizes);
    if (bagSizes.largest < 2) this.services.log.warn(noPairs);
    if (bagSizes.largest > bagLimits.largest) this.services.log.warn(outsized);
    return {
      ...(await this.read()).report,
      bagSizes,
      rare: selection.rare,
      patients: await this.patientAttrition(),
    };
  });

  private async patientAttrition(): Promise<DataReport['patients']> {
    const { patients, withEvents } = await this.bags();
    const { read, heldOut } = await this.countPatients();
    const reasons = {
      [`no code that could be read${this.until === undefined ? '' : ' before until'}`]:
        read - heldOut - withEvents,
      'only concepts that are too rare': withEvents - patients,
    };
    return { read, leftOut: Object.fromEntries(Object.entries(reasons).filter(([, count]) => count > 0)) };
  }

  protected async requirePairs(): Promise<void> {
    const { bagSizes } = describeSizes((await this.bags()).sizes);
    if (bagSizes.largest < 2) throw new InputError(noPairs, { option: ['interval'] });
  }
}
