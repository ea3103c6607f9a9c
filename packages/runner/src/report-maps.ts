import type { Results } from '@medvec/core';
import { leadingEmbeddings, mapGeometry, type DrawnEmbedding } from '@medvec/report';
import type { StageGraph } from './graph/stage-graph.js';
import { hashValue } from './hashing.js';
import { embeddingStage } from './stages/embedding.js';

/** The embeddings that the report draws. A map is worked out only if the last run in the folder did not draw it. */
export async function reportMaps(graph: StageGraph, results: Results) {
  const earlier = graph.earlierRun()?.maps;
  const draw = async (name: string) => {
    const { product, result, record, digest } = await graph.stage(embeddingStage, name).outcome();
    const id = hashValue([record.fingerprint, digest]);
    const geometry = earlier?.[id] ?? (await mapGeometry(product, graph.host.services('report')));
    return { name, id, drawn: { embedding: product, evidence: result.evidence, geometry } };
  };
  // One map is work for one thread.
  const all = await Promise.all(leadingEmbeddings(results).map(draw));
  return {
    embeddings: new Map<string, DrawnEmbedding>(all.map(({ name, drawn }) => [name, drawn])),
    maps: Object.fromEntries(all.map(({ id, drawn }) => [id, drawn.geometry])),
  };
}
