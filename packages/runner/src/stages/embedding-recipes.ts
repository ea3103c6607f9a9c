import { checkEmbedding, countOf, createEmbedding, formatShare, listOf, once } from '@medvec/core';
import type { Checkpoint, Corpus, Embedding, EmbeddingRecord, Trainer, WeightedSource } from '@medvec/core';
import { countCooccurrences, recountBags } from '@medvec/graphs';
import { matchPaths } from '@medvec/tables';
import { alignEmbedding, conceptsPath, mapEmbedding, readEmbedding } from '@medvec/vectors';
import type { EmbeddingEntry, FileEntry, MappedEntry, TrainedEntry } from '../experiment/schema.js';
import type { Stage } from '../graph/stage.js';
import { requireCommonKeys } from './common-keys.js';
import { conceptPatients } from './concept-patients.js';
import { labelsFor } from './labels.js';
import { openSource, sourceStage, type SharedSource } from './source.js';

/** One way to come by an embedding. */
interface Recipe {
  make(
    checkpoint?: Checkpoint,
  ): Promise<Embedding & Pick<EmbeddingRecord, 'loss' | 'mapped' | 'aligned' | 'seen'>>;
  /** The keys that it will have, found without training. */
  keys(): Promise<string[]>;
  /** Roughly the most bytes that making it would hold. */
  memory?(): Promise<number | undefined>;
  labels?(): Promise<Embedding['labels'][]>;
  sees?(): unknown;
  /** Trains again on altered bags, and stores nothing. Every source must have bags. */
  retrain?: (
    alter: (corpus: Corpus) => Promise<Corpus>,
    asker: Pick<Stage, 'scope' | 'services'>,
  ) => Promise<Embedding>;
  /** The sources whose concepts its keys are. */
  sources?: () => Promise<SharedSource[]>;
}

export function recipeOf(stage: Stage<EmbeddingEntry>): Recipe {
  if ('file' in stage.options) return fromFile(stage as Stage<FileEntry>);
  return 'from' in stage.options
    ? derived(stage as Stage<MappedEntry>)
    : trained(stage as Stage<TrainedEntry>);
}

function recordsIn(source: SharedSource): Omit<WeightedSource, 'name' | 'weight'> {
  const { corpus, graph, recount, summary, patientsPerConcept, patientsPerPair } = source;
  return {
    corpus,
    graph,
    recount,
    recountBags: source.recountBags,
    summary,
    patientsPerConcept,
    patientsPerPair,
  };
}

function trained(stage: Stage<TrainedEntry>): Recipe {
  const { options, graph, scope } = stage;
  const sources = () =>
    Promise.all(listOf(options.source).map((name) => graph.stage(sourceStage, name).once(openSource)));
  const seen = graph.experiment.registry.find('trainer', options.trainer.use)!.sees;
  const seesNames = seen?.includes('names');
  const namesOf = async (source: SharedSource) =>
    new Map([...(await source.labels()), ...(await labelsFor(graph, await source.keys()))]);
  const codeBookOf = async (source: SharedSource, systems: readonly string[]) =>
    new Map([...((await source.codeBook?.(systems)) ?? []), ...(await labelsFor(graph, { systems }))]);
  const withTrainer = async <Value>(
    use: (trainer: Trainer, sources: WeightedSource[]) => Promise<Value>,
    changes: Partial<typeof scope> = {},
    recordsOf = recordsIn,
  ) => {
    await stage.attempt(async () => requireCommonKeys(await sources()));
    const weighted = (await sources()).map((source, index) => {
      const { name, minPatients } = source;
      const names = seesNames && {
        labels: () => namesOf(source),
        codeBook: (systems: readonly string[]) => codeBookOf(source, systems),
      };
      return { name, weight: options.weights?.[index] ?? 1, minPatients, ...recordsOf(source), ...names };
    });
    return stage.attempt(
      () => use(graph.host.create('trainer', options.trainer, { ...scope, ...changes }), weighted),
      'trainer',
    );
  };
  return {
    make: async (checkpoint) => ({
      ...(await withTrainer(async (trainer, sources) => checkEmbedding(await trainer.train(sources)), {
        checkpoint,
      })),
      patients: await conceptPatients(await sources()),
      seen,
    }),
    retrain: (alter, { scope: asker, services }) =>
      withTrainer(
        async (trainer, sources) => checkEmbedding(await trainer.train(sources)),
        // What it would warn of is about made-up records.
        { stage: asker.stage, log: { info() {}, detail() {}, warn() {} } },
        (source) => {
          const corpus = once(async () => alter(await source.corpus!()));
          return {
            corpus,
            graph: async (counting) => countCooccurrences(await corpus(), counting, services),
            recountBags: async (counting, recounting) =>
              recountBags(await corpus(), counting, recounting, services),
          };
        },
      ),
    sources,
    sees: () => seesNames && graph.labels.hash(),
    memory: () => withTrainer(async (trainer, sources) => trainer.memory?.(sources)),
    keys: async () => [
      ...new Set((await Promise.all((await sources()).map((source) => source.keys()))).flat()),
    ],
    labels: async () => Promise.all((await sources()).map((source) => source.labels())),
  };
}

const readFile = ({ options, services }: Stage<FileEntry>) => readEmbedding(options.file, options, services);

function fromFile(stage: Stage<FileEntry>): Recipe {
  const make = () => stage.once(readFile);
  return {
    make,
    keys: async () => (await make()).keys,
    labels: async () => [(await make()).labels],
    // Labels and counts may lie beside the file, and no option names them.
    sees() {
      const [{ pattern, spelling }] = stage.references.filter((reference) => reference.to === 'path');
      return stage.graph.inputs.read({
        pattern: conceptsPath(matchPaths(pattern)[0]),
        spelling: conceptsPath(spelling),
      });
    },
  };
}

function derived(stage: Stage<MappedEntry>): Recipe {
  const { options, graph, services } = stage;
  const named = (name: string) =>
    graph.named('embeddings', name) as Stage<
      EmbeddingEntry,
      Embedding,
      { facts: Pick<EmbeddingRecord, 'seen'> }
    >;
  const map = async (from: Embedding) => {
    if (!options.map) return from;
    const { embedding, mapped } = await stage.attempt(
      () => mapEmbedding(from, options.map!, services),
      'map',
    );
    return { ...embedding, mapped };
  };
  const align = async (from: Embedding) => {
    if (!options.align) return from;
    const target = await named(options.align).product();
    const { embedding, aligned } = await stage.attempt(() => alignEmbedding(from, target, services), 'align');
    services.log.info(
      `Aligned by ${countOf(aligned.shared, 'shared key')}. Of ${aligned.heldOut} held out of the fit, ` +
        `${formatShare(aligned.top10)} have themselves among the 10 nearest, at a mean cosine of ${aligned.cosine.toFixed(3)}.`,
    );
    return { ...from, ...embedding, aligned };
  };
  return {
    async make() {
      const { product, result } = await named(options.from).outcome();
      return { ...(await align(await map(product))), seen: result.facts.seen };
    },
    async keys() {
      const keys = await recipeOf(named(options.from)).keys();
      return (await map(createEmbedding(keys, new Float32Array(keys.length), 1))).keys;
    },
    sources: options.map ? undefined : recipeOf(named(options.from)).sources,
    // Its keys are the original's, whose names it keeps when the experiment's labels change.
    labels: async () => (options.map ? [] : [(await named(options.from).product()).labels]),
  };
}
