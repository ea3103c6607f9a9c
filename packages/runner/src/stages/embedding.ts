import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { dimensionsOf, type Embedding, type EmbeddingRecord, type StageRecord } from '@medvec/core';
import type { PairEvidence } from '@medvec/report';
import { conceptsPath, readEmbedding, saveEmbedding } from '@medvec/vectors';
import type { EmbeddingEntry } from '../experiment/schema.js';
import type { Made, Stage, StageType } from '../graph/stage.js';
import { hashEmbedding } from '../hashing.js';
import { recipeOf } from './embedding-recipes.js';
import { labelsFor } from './labels.js';
import { neighbourPatients } from './neighbour-patients.js';

/** `labels` is a hash of the config's label tables: changing them saves the embedding again, but retrains nothing. */
export interface EmbeddingResult {
  facts: Omit<EmbeddingRecord, keyof StageRecord>;
  labels: string;
  /** Kept so that any embedding's map can be drawn later, without the records. */
  evidence?: PairEvidence;
}

/** An embedding's files, from the root of a run folder. */
export function embeddingFiles(name: string): [vectors: string, concepts: string] {
  const vectors = `embeddings/${name}.txt`;
  return [vectors, conceptsPath(vectors)];
}

export const embeddingStage: StageType<EmbeddingEntry, Embedding, EmbeddingResult> = {
  section: 'embeddings',
  outputs: embeddingFiles,
  sees: (stage) => recipeOf(stage).sees?.(),
  shows: ({ graph }) => graph.labels.hash(),
  async make(stage, checkpoint) {
    const recipe = recipeOf(stage);
    const { keys, vectors, counts, labels, patients, ...more } = await recipe.make(checkpoint);
    const embedding = { keys, vectors, counts, labels, patients };
    const facts = { concepts: keys.length, dimensions: dimensionsOf(embedding), seed: stage.seed, ...more };
    // With no run folder there is no report.
    const sources = stage.graph.folder && (await recipe.sources?.());
    const evidence = sources && (await neighbourPatients(embedding, sources, stage.services));
    return { ...(await labelled(stage, embedding, { facts, evidence })), digest: hashEmbedding(embedding) };
  },
  async load(stage, root, result) {
    const product = await readEmbedding(join(root, embeddingFiles(stage.name)[0]), {}, stage.services);
    if (result.labels === (await stage.graph.labels.hash())) return { product, result };
    return labelled(stage, { ...product, labels: undefined }, result);
  },
};

/** The config's labels come first, then those of the embedding itself, its file or its sources. */
async function labelled(
  stage: Stage<EmbeddingEntry>,
  embedding: Embedding,
  result: Omit<EmbeddingResult, 'labels'>,
): Promise<Made<Embedding, EmbeddingResult>> {
  const { keys } = embedding;
  const tables = [
    await labelsFor(stage.graph, keys),
    embedding.labels,
    ...((await recipeOf(stage).labels?.()) ?? []),
  ];
  const labels = new Map<string, string>();
  for (const key of keys) {
    const label = tables.find((table) => table?.get(key))?.get(key);
    if (label) labels.set(key, label);
  }
  const product = { ...embedding, labels };
  return {
    product,
    result: { ...result, labels: await stage.graph.labels.hash() },
    async write(root) {
      const path = join(root, embeddingFiles(stage.name)[0]);
      await mkdir(dirname(path));
      await saveEmbedding(path, product);
    },
  };
}
