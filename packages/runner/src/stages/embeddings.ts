import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  createEmbedding,
  dimensionsOf,
  listOf,
  once,
  remember,
  type Embedding,
  type EmbeddingRecord,
  type StageRecord,
  type Trainer,
  type WeightedSource,
} from '@medvec/core';
import { openLabels } from '@medvec/ontologies';
import { conceptsPath, mapEmbedding, readEmbedding, saveEmbedding } from '@medvec/vectors';
import type { FileEntry, MappedEntry, TrainedEntry } from '../experiment/schema.js';
import type { Fingerprints } from '../fingerprints.js';
import type { WriteFiles } from '../folder/run-folder.js';
import { hashEmbedding, hashValue } from '../hashing.js';
import type { Scope } from '../host.js';
import { checkEmbedding } from './check-embedding.js';
import type { Sources } from './sources.js';
import type { Stages } from './stages.js';

export interface BuiltEmbedding {
  embedding: Embedding;
  record: EmbeddingRecord;
  /** Of its contents, so that later stages are redone exactly when the vectors differ. */
  hash: string;
}

type Made = Embedding & Pick<EmbeddingRecord, 'loss' | 'mapped'>;

/** `labels` is a hash of the config's label tables: changing them saves the embedding again, but retrains nothing. */
type EmbeddingResult = Omit<EmbeddingRecord, keyof StageRecord> & { labels: string };

/** An embedding's files, from the root of a run folder. */
export function embeddingFiles(name: string): [vectors: string, concepts: string] {
  const vectors = `embeddings/${name}.txt`;
  return [vectors, conceptsPath(vectors)];
}

export class Embeddings {
  /** Awaited before each training. */
  beforeTraining = (): Promise<unknown> => Promise.resolve();
  private readonly built = new Map<string, Promise<BuiltEmbedding>>();
  private readonly files = new Map<string, Promise<Embedding>>();
  private readonly labelsHash = once(() => this.fingerprints.of(['labels']));
  readonly labels = once(() =>
    this.stages.attempt(['labels'], () =>
      openLabels(this.config.labels, this.stages.host.services('labels')),
    ),
  );

  constructor(
    private readonly stages: Stages,
    private readonly fingerprints: Fingerprints,
    private readonly sources: Sources,
  ) {}

  /** The stage: trains, reads or maps an embedding, unless an earlier run has. */
  get(name: string): Promise<BuiltEmbedding> {
    return remember(this.built, name, () => this.build(name));
  }

  /** The keys that an embedding will have, found without training. */
  async expectedKeys(name: string): Promise<string[]> {
    const entry = this.config.embeddings[name];
    if ('file' in entry) return (await this.read(name, entry)).keys;
    if ('from' in entry) {
      const keys = await this.expectedKeys(entry.from);
      return (await this.map(name, entry, createEmbedding(keys, new Float32Array(keys.length), 1))).keys;
    }
    const keys = [];
    for (const source of listOf(entry.source)) keys.push(await (await this.sources.open(source)).keys());
    return [...new Set(keys.flat())];
  }

  /** Runs `use` on an embedding's trainer and its sources, and blames the trainer for what it throws. */
  async withTrainer<Value>(
    name: string,
    entry: TrainedEntry,
    use: (trainer: Trainer, sources: WeightedSource[]) => Value | Promise<Value>,
    checkpoint?: Scope['checkpoint'],
  ): Promise<Value> {
    const sources: WeightedSource[] = [];
    for (const [index, source] of listOf(entry.source).entries()) {
      const { minPatients, corpus, graph } = await this.sources.open(source);
      sources.push({ name: source, weight: entry.weights?.[index] ?? 1, minPatients, corpus, graph });
    }
    const scope = { ...this.stages.scope(['embeddings', name], entry.seed), checkpoint };
    return this.stages.attempt(['embeddings', name, 'trainer'], () =>
      use(this.stages.host.create('trainer', entry.trainer, scope), sources),
    );
  }

  private get config() {
    return this.stages.experiment.config;
  }

  private async build(name: string): Promise<BuiltEmbedding> {
    const id = ['embeddings', name] as const;
    const entry = this.config.embeddings[name];
    const seed = ('seed' in entry ? entry.seed : undefined) ?? this.config.seed;
    const fingerprint = await this.fingerprints.of(id, seed, await this.hashInputs(name));
    const labels = await this.labelsHash();
    const finish = (
      embedding: Embedding,
      { concepts, dimensions, loss, mapped }: EmbeddingResult,
      record: StageRecord,
    ) => ({
      embedding,
      record: { concepts, dimensions, seed, loss, mapped, ...record },
      hash: hashEmbedding(embedding),
    });

    const earlier = await this.stages.recall<EmbeddingResult>(id, fingerprint);
    if (earlier) {
      const path = join(earlier.root, embeddingFiles(name)[0]);
      let embedding = await readEmbedding(path, {}, this.stages.host.services(id.join('.')));
      if (earlier.result.labels !== labels) {
        embedding = await this.label(name, { ...embedding, labels: undefined });
        await this.stages.store(
          id,
          { ...earlier, result: { ...earlier.result, labels } },
          writer(name, embedding),
        );
      }
      return finish(embedding, earlier.result, earlier.record);
    }

    if ('source' in entry) await this.beforeTraining();
    const { embedding, result, record } = await this.stages.perform(id, fingerprint, async (scope) => {
      const { loss, mapped, ...made } = await this.make(name, scope);
      const embedding = await this.label(name, made);
      const result = {
        concepts: made.keys.length,
        dimensions: dimensionsOf(made),
        seed,
        loss,
        mapped,
        labels,
      };
      return { embedding, result, write: writer(name, embedding) };
    });
    return finish(embedding, result, record);
  }

  private async hashInputs(name: string): Promise<unknown> {
    const entry = this.config.embeddings[name];
    if ('from' in entry) return null;
    if ('file' in entry) {
      // The file may have labels and counts beside it, which no option names.
      const embedding = await this.read(name, entry);
      return hashValue([hashEmbedding(embedding), [...(embedding.labels ?? [])]]);
    }
    return Promise.all(listOf(entry.source).map((source) => this.sources.fingerprint(source)));
  }

  private async make(name: string, { checkpoint }: Scope): Promise<Made> {
    const entry = this.config.embeddings[name];
    if ('file' in entry) return this.read(name, entry);
    if ('from' in entry) return this.map(name, entry, (await this.get(entry.from)).embedding);
    return this.withTrainer(
      name,
      entry,
      async (trainer, sources) => checkEmbedding(await trainer.train(sources)),
      checkpoint,
    );
  }

  private read(name: string, entry: FileEntry): Promise<Embedding> {
    const services = this.stages.host.services(`embeddings.${name}`);
    return remember(this.files, name, () =>
      this.stages.attempt(['embeddings', name], () => readEmbedding(entry.file, entry, services)),
    );
  }

  private map(name: string, entry: MappedEntry, original: Embedding): Promise<Made> {
    return this.stages.attempt(['embeddings', name, 'map'], async () => {
      const { embedding, mapped } = await mapEmbedding(
        original,
        entry.map,
        this.stages.host.services(`embeddings.${name}`),
      );
      return { ...embedding, mapped };
    });
  }

  /** The config's labels come first, then those of the embedding's file or sources. */
  private async label(name: string, embedding: Embedding): Promise<Embedding> {
    const entry = this.config.embeddings[name];
    const labelsFor = await this.labels();
    const tables = [await this.stages.attempt(['labels'], () => labelsFor(embedding.keys)), embedding.labels];
    if ('file' in entry) tables.push((await this.read(name, entry)).labels);
    for (const source of 'source' in entry ? listOf(entry.source) : []) {
      tables.push(await (await this.sources.open(source)).labels());
    }
    const labels = new Map<string, string>();
    for (const key of embedding.keys) {
      const label = tables.find((table) => table?.get(key))?.get(key);
      if (label) labels.set(key, label);
    }
    return { ...embedding, labels };
  }
}

function writer(name: string, embedding: Embedding): WriteFiles {
  return async (root) => {
    const path = join(root, embeddingFiles(name)[0]);
    await mkdir(dirname(path));
    await saveEmbedding(path, embedding);
  };
}
