import {
  InputError,
  once,
  type ConceptSource,
  type DataReport,
  type Log,
  type SourceSummary,
} from '@medvec/core';
import { describeSizes, type BagSizes } from './bag-sizes.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import { readLabels } from './labels.js';
import type { ClaimsOptions } from './options.js';
import type { Events } from './read-events.js';
import type { Selection } from './vocabulary.js';

/** What either engine knows of the bags once it has made them. */
export interface Bags {
  patients: number;
  sizes: BagSizes;
  selection: Selection;
}

const noPairs =
  'No bag holds two concepts, so there is nothing to learn from. Lengthen `interval`, lower `minPatients`, or read more columns of codes.';

/** The part of a source that is the same on both engines. */
export abstract class ClaimsSource implements ConceptSource {
  protected abstract readonly options: ClaimsOptions;
  protected abstract readonly log: Log;
  /** Dictionaries of labels are read on this machine, whatever the engine. */
  protected abstract readonly duckDb: DuckDbEngine;
  protected abstract read(): Promise<Events>;
  protected abstract bags(): Promise<Bags>;

  get minPatients(): number {
    return this.options.minPatients;
  }

  readonly labels = once(async () => {
    const { labels } = this.options;
    return labels ? readLabels(this.duckDb, labels, (await this.read()).concepts) : new Map<string, string>();
  });

  async summary(): Promise<SourceSummary> {
    const { patients, sizes, selection } = await this.bags();
    const { bags, mentions } = describeSizes(sizes);
    return { patients, bags, concepts: selection.vocabulary.keys.length, mentions };
  }

  readonly report = once(async (): Promise<DataReport> => {
    const { sizes, selection } = await this.bags();
    const { bagSizes } = describeSizes(sizes);
    if (bagSizes.largest < 2) this.log.warn(noPairs);
    return { ...(await this.read()).report, bagSizes, rare: selection.rare };
  });

  protected async requirePairs(): Promise<void> {
    const { bagSizes } = describeSizes((await this.bags()).sizes);
    if (bagSizes.largest < 2) throw new InputError(noPairs, { option: ['interval'] });
  }
}
