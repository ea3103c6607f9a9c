import type { Results } from '@medvec/core';
import { leadingEmbeddings, mapGeometry, type DrawnEmbedding, type MapGeometry } from '@medvec/report';
import type { StageGraph } from './graph/stage-graph.js';
import { hashValue } from './hashing.js';
import { embeddingStage } from './stages/embedding.js';

/** The embeddings that the report draws. A map is worked out only if the last run in the folder did not draw it. */
export async function reportMaps(graph: StageGraph, results: Results) {
  const earlier = graph.earlierRun()?.maps;
  const embeddings = new Map<string, DrawnEmbedding>();
  const maps: Record<string, MapGeometry> = {};
  for (const name of leadingEmbeddings(results)) {
    const { product, result, record, digest } = await graph.stage(embeddingStage, name).outcome();
    const id = hashValue([record.fingerprint, digest]);
    maps[id] = earlier?.[id] ?? (await mapGeometry(product, graph.host.services('report')));
    embeddings.set(name, { embedding: product, evidence: result.evidence, geometry: maps[id] });
  }
  return { embeddings, maps };
}
