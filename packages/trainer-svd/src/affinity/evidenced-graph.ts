import { isDeepStrictEqual } from 'node:util';
import type { Counting, Graph, Services, WeightedSource } from '@medvec/sdk';
import { indexKeys, recountGraph, sumOf } from '@medvec/sdk/unstable';
import { rowSums } from '../association.js';
import { pairFloor } from '../pair-floor.js';
import { requirePairs, trainingGraph } from '../training-graph.js';
import { aboveChance } from './above-chance.js';
import { countsAt, testByCounts, testByPatients, weighByEvidence, type Evidence } from './evidence.js';
import { patientsOf, totalsOf, type Totals } from './margins.js';
import type { AffinityOptions } from './options.js';
import { estimateRecount } from './passes.js';

type Counter = Pick<Services, 'kernels' | 'signal' | 'progress' | 'log'>;

export interface EvidencedGraph extends Evidence {
  graph: Graph;
}

/** What to do about concepts that cannot be placed. */
export function adviceOnEvidence(sources: WeightedSource[], options: AffinityOptions): string {
  const hasFloor = sources.some((source) => pairFloor(source, options) > 1);
  return `${hasFloor ? 'Pairs below minPairPatients do not count. ' : ''}More patients, or the larger bags of a longer interval, give more evidence.`;
}

/** The sources' pairs after the passes, each weighted by its evidence, and what that says of each concept. */
export async function evidencedGraph(
  sources: WeightedSource[],
  options: AffinityOptions,
  services: Counter,
): Promise<EvidencedGraph> {
  const found = new Map<WeightedSource, Evidence & { keys: string[] }>();
  let [metPairs, bags, mentions] = [0, 0, 0];
  const graph = await trainingGraph(
    sources,
    async (source) => {
      const { graph, met, margins, ...evidence } = await weighSource(source, options, services);
      found.set(source, { ...evidence, keys: graph.vocabulary.keys });
      metPairs += met;
      bags += margins?.bags ?? 0;
      mentions += margins ? sumOf(graph.vocabulary.counts) : 0;
      return graph;
    },
    services,
  );
  requirePairs(metPairs, sources, options);

  const size = graph.vocabulary.keys.length;
  const idOf = indexKeys(graph.vocabulary.keys);
  const [patients, excess, isSupported] = [
    new Float64Array(size),
    new Float64Array(size),
    new Uint8Array(size),
  ];
  for (const own of found.values()) {
    own.keys.forEach((key, row) => {
      const id = idOf.get(key)!;
      patients[id] += own.patients[row];
      excess[id] += own.excess[row];
      isSupported[id] |= own.isSupported[row];
    });
  }
  return { graph, patients, excess, isSupported, bagSize: bags > 0 ? mentions / bags : undefined };
}

export function firstCounting(source: WeightedSource, totals: Totals | undefined, options: AffinityOptions) {
  const per = totals ? 'patient' : 'bin';
  return { per, window: options.window, minPairPatients: pairFloor(source, options) } as const;
}

async function weighSource(source: WeightedSource, options: AffinityOptions, services: Counter) {
  const totals = await totalsOf(source, options.window);
  const counting = firstCounting(source, totals, options);
  const { graph, met, pairs, first } = await creditPairs(source, counting, options, services);
  const { vocabulary } = first ?? graph;
  const margins = totals && { ...totals, patientsPerConcept: await patientsOf(source, vocabulary) };
  const { test, observations: patients } = margins
    ? { test: testByPatients(margins, vocabulary.counts), observations: margins.patientsPerConcept }
    : testByCounts(first!);
  const own = margins && (await source.patientsPerPair?.());
  const weighed = await weighByEvidence(graph, own ? countsAt(graph, own) : met, test, services.signal);
  return { ...weighed, patients, margins, met: pairs };
}

/** The pairs after the passes, each with its first count in `met`. The first graph is made only where it is needed. */
async function creditPairs(
  source: WeightedSource,
  counting: Counting,
  options: AffinityOptions,
  services: Counter,
): Promise<{ graph: Graph; met: ArrayLike<number>; pairs: number; first?: Graph }> {
  const { passes, frequencyExponent, window } = options;
  const recounting = { passes, frequencyExponent };
  const isByPatient = counting.per === 'patient';
  if (source.recountBags && isByPatient && passes > 0) {
    const { graph, patients, pairs } = await source.recountBags(counting, recounting);
    return { graph, met: patients, pairs };
  }

  const first = await source.graph(counting);
  const credit = async () => {
    if (source.recount && passes > 0) return source.recount(counting, recounting);
    const corpus = passes > 0 ? await source.corpus?.() : undefined;
    // A source that counts for itself may number its concepts in another way than its bags do.
    if (corpus && isDeepStrictEqual(corpus.vocabulary.keys, first.vocabulary.keys))
      return recountGraph(corpus, first, { ...recounting, window }, services);
    const bins = await source.graph({ ...counting, per: 'bin', balanced: true });
    if (passes === 0) return aboveChance(bins);
    return estimateRecount(bins, isByPatient ? first.vocabulary.counts : rowSums(bins), options);
  };
  const graph = await credit();
  return { graph, met: countsAt(graph, first), pairs: first.columns.length / 2, first };
}
