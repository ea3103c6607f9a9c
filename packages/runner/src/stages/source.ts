import { batchEvents, checkCorpus, checkGraph, once, sumOf } from '@medvec/core';
import type { ConceptSource, Counting, Graph, PluginChoice, Results, SourceSummary } from '@medvec/core';
import type { EventQuery, PatientEvents, RecountedBags, WeightedSource } from '@medvec/core';
import { countCooccurrences, countPatients, recountBags } from '@medvec/graphs';
import { storedReport } from '../graph/inputs.js';
import type { Stage, StageType } from '../graph/stage.js';
import { labelsFor } from './labels.js';

/** A source that is read once however many use it, whose answers are checked, and that can always give a graph. */
export type SharedSource = ConceptSource &
  Required<Pick<ConceptSource, 'graph' | 'labels' | 'summary' | 'vocabulary'>> & {
    name: string;
    keys(): Promise<string[]>;
    /** The distinct patients of each pair that has more than a small cell's, if a trainer has had them counted. */
    commonPairs(): Promise<Graph> | undefined;
  } & Pick<WeightedSource, 'recountBags'>;

export interface SourceResult {
  summary: SourceSummary;
  data?: Results['data'][string];
  /** A hash of the experiment's labels, if the source has consulted them. */
  labels?: string;
}

const askedForLabels = new WeakSet<Stage<PluginChoice>>();

/** Only totals are stored, so a source that is reused is still read if another stage needs its records. */
export const sourceStage: StageType<PluginChoice, SharedSource, SourceResult> = {
  section: 'sources',
  async make(stage) {
    const product = await stage.once(openSource);
    const summary = await product.summary();
    const report = await product.report?.();
    const data = report && storedReport(report, stage.graph.inputs.conceal);
    const labels = askedForLabels.has(stage) ? await stage.graph.labels.hash() : undefined;
    return { product, result: { summary, data, labels }, digest: labels };
  },
  isCurrent: async ({ graph }, { labels }) => labels === undefined || labels === (await graph.labels.hash()),
  load: async (stage, _, result) => ({ product: await stage.once(openSource), result }),
};

export function openSource(stage: Stage<PluginChoice>): SharedSource {
  const source = stage.graph.host.create('source', stage.options, {
    ...stage.scope,
    labels(keys) {
      askedForLabels.add(stage);
      return labelsFor(stage.graph, keys);
    },
  });
  if (!source.corpus && !source.graph) throw new Error('A source must offer "corpus" or "graph".');
  const lazily = <Value>(work: () => Value | Promise<Value>) => once(() => stage.attempt(work));

  const corpus =
    source.corpus &&
    lazily(async () => {
      const checked = checkCorpus(await source.corpus!());
      return {
        ...checked,
        readBlock: (index: number, room?: Uint32Array) => stage.attempt(() => checked.readBlock(index, room)),
      };
    });
  const count = async (counting: Counting) =>
    source.graph
      ? checkGraph(await source.graph(counting))
      : countCooccurrences(await corpus!(), counting, stage.services);

  // A graph can take gigabytes, so only the last one is kept.
  let last: { counting: string; graph: () => Promise<Graph> } | undefined;
  const graph = ({ per, balanced = false, window, minPairPatients = 1 }: Counting) => {
    const counting = { per, balanced, window, minPairPatients };
    if (last?.counting !== JSON.stringify(counting))
      last = { counting: JSON.stringify(counting), graph: lazily(() => count(counting)) };
    return last.graph();
  };
  let recounted: { settings: string; result: () => Promise<RecountedBags> } | undefined;
  const recountOwn: SharedSource['recountBags'] = (counting, recounting) => {
    const settings = JSON.stringify([counting, recounting]);
    const recount = async () => recountBags(await corpus!(), counting, recounting, stage.services);
    if (recounted?.settings !== settings) recounted = { settings, result: lazily(recount) };
    return recounted.result();
  };
  const vocabulary = lazily(
    async () =>
      (await source.vocabulary?.()) ??
      (await (corpus?.() ?? last?.graph() ?? graph({ per: 'bin' }))).vocabulary,
  );
  const keys = async () => (await vocabulary()).keys;
  const summarise = async (): Promise<SourceSummary> => {
    const { patients = null, bags = null, vocabulary } = (await corpus?.()) ?? {};
    return {
      patients,
      bags,
      concepts: (await keys()).length,
      mentions: vocabulary ? sumOf(vocabulary.counts) : null,
    };
  };
  const labels: SharedSource['labels'] = (gate) =>
    stage.attempt(() => source.labels?.(gate) ?? new Map<string, string>());
  const usualLabels = once(labels);
  const events = source.events && ((query?: EventQuery) => within(query, source.events!(query)));

  return {
    name: stage.name,
    interval: source.interval,
    minPatients: source.minPatients,
    corpus,
    graph,
    recount:
      source.recount &&
      ((counting, recounting) =>
        stage.attempt(async () => checkGraph(await source.recount!(counting, recounting)))),
    recountBags: source.graph || source.recount ? undefined : recountOwn,
    commonPairs: () => recounted?.result().then(({ common }) => common),
    keys,
    vocabulary,
    holdsOut: source.holdsOut,
    until: source.until,
    events,
    eventBatches: source.eventBatches?.bind(source) ?? (events && ((query) => batchEvents(events(query)))),
    patientRows: source.patientRows?.bind(source),
    people: source.people?.bind(source),
    gemChoices: source.gemChoices?.bind(source),
    recoding: source.recoding?.bind(source),
    labels: (gate) => (gate ? labels(gate) : usualLabels()),
    codeBook: source.codeBook && ((systems) => stage.attempt(() => source.codeBook!(systems))),
    summary: lazily(() => source.summary?.() ?? summarise()),
    report: source.report && lazily(() => source.report!()),
    patientsPerPair: source.patientsPerPair && lazily(() => source.patientsPerPair!()),
    patientsPerConcept: source.patientsPerConcept
      ? lazily(() => source.patientsPerConcept!())
      : corpus && lazily(async () => countPatients(await corpus())),
  };
}

/** Holds a source to the query, whether or not it has looked at it. */
async function* within({ patients, limits }: EventQuery = {}, all: AsyncIterable<PatientEvents>) {
  const room = [limits?.training ?? Infinity, limits?.heldOut ?? Infinity];
  for await (const one of all) {
    if (typeof one?.patient !== 'string' || !Array.isArray(one.events))
      throw new Error('A source\'s "events" must give a { patient, events } for each patient.');
    if ((patients?.has(one.patient) ?? true) && room[one.heldOut ? 1 : 0]-- > 0) yield one;
  }
}
