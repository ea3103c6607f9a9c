import {
  InputError,
  once,
  remember,
  suggest,
  sumOf,
  type ConceptSource,
  type Corpus,
  type Counting,
  type DataReport,
  type Graph,
  type SourceSummary,
  type WeightedSource,
} from '@medvec/core';
import { countCooccurrences } from '@medvec/graphs';
import type { Fingerprints } from '../fingerprints.js';
import { storedReport } from '../inputs.js';
import type { Stages } from './stages.js';

/** A source that is read once however many use it, and that can always give a graph. */
export interface SharedSource extends Omit<WeightedSource, 'weight'> {
  /** The plugin's own object, for what else it offers. */
  product: ConceptSource;
  keys: () => Promise<string[]>;
  labels: () => Promise<ReadonlyMap<string, string>>;
  summary: () => Promise<SourceSummary>;
  report: () => Promise<DataReport | undefined>;
}

export interface SourceResult {
  summary: SourceSummary;
  data?: Omit<DataReport, 'dates'>;
}

export class Sources {
  private readonly opened = new Map<string, Promise<SharedSource>>();
  private readonly hashed = new Map<string, Promise<string>>();

  constructor(
    private readonly stages: Stages,
    private readonly fingerprints: Fingerprints,
  ) {}

  open(name: string): Promise<SharedSource> {
    const names = Object.keys(this.stages.experiment.config.sources);
    if (!names.includes(name))
      throw new InputError(`There is no source named "${name}". ${suggest(name, names)}`);
    return remember(this.opened, name, () => this.stages.attempt(['sources', name], () => this.share(name)));
  }

  fingerprint(name: string): Promise<string> {
    const { seed } = this.stages.experiment.config;
    return remember(this.hashed, name, () => this.fingerprints.of(['sources', name], seed));
  }

  /** The stage: a source's totals, for which it is read only if it has changed. */
  async describe(name: string): Promise<SourceResult> {
    const id = ['sources', name] as const;
    const fingerprint = await this.fingerprint(name);
    const outcome =
      (await this.stages.recall<SourceResult>(id, fingerprint)) ??
      (await this.stages.perform(id, fingerprint, async () => {
        const source = await this.open(name);
        const summary = await source.summary();
        const report = await source.report();
        const data = report && storedReport(report, this.stages.inputs.conceal);
        return { result: { summary, data } };
      }));
    return outcome.result;
  }

  private share(name: string): SharedSource {
    const id = ['sources', name] as const;
    const { host, experiment } = this.stages;
    const scope = this.stages.scope(id);
    const product = host.create('source', experiment.config.sources[name], scope);
    if (!product.corpus && !product.graph) throw new Error('A source must offer "corpus" or "graph".');

    const lazily = <Value>(work: () => Value | Promise<Value>) => once(() => this.stages.attempt(id, work));
    const corpus = product.corpus && lazily(() => product.corpus!());
    const count = async (counting: Counting) =>
      product.graph?.(counting) ??
      countCooccurrences(await corpus!(), counting, {
        signal: host.signal,
        progress: host.progress(scope.stage),
      });

    // A graph can take gigabytes, so only the last one is kept.
    let last: { counting: string; graph: () => Promise<Graph> } | undefined;
    const graph = ({ per, balanced = false, window, minPairPatients = 1 }: Counting) => {
      const counting = JSON.stringify([per, balanced, window, minPairPatients]);
      if (last?.counting !== counting)
        last = { counting, graph: lazily(() => count({ per, balanced, window, minPairPatients })) };
      return last.graph();
    };
    const keys = lazily(
      async () => (await (corpus?.() ?? last?.graph() ?? graph({ per: 'bin' }))).vocabulary.keys,
    );
    const summarise = async (): Promise<SourceSummary> =>
      corpus
        ? summaryOf(await corpus())
        : { patients: null, bags: null, concepts: (await keys()).length, mentions: null };

    return {
      name,
      product,
      minPatients: product.minPatients,
      corpus,
      graph,
      keys,
      labels: lazily(() => product.labels?.() ?? new Map<string, string>()),
      summary: lazily(() => product.summary?.() ?? summarise()),
      report: lazily(() => product.report?.()),
    };
  }
}

function summaryOf({ patients, bags, vocabulary: { keys, counts } }: Corpus): SourceSummary {
  return { patients, bags, concepts: keys.length, mentions: sumOf(counts) };
}
