import type { StageGraph } from './graph/stage-graph.js';

export interface PlannedStage {
  /** Such as `embeddings.default`. */
  stage: string;
  /** The stages that it needs. */
  inputs: string[];
  /** The paths that its options name, as the config spells them. */
  files: string[];
  /** Whether a run would take it from the run folder. */
  reused: boolean;
}

/** The stages in the order in which they run. It hashes files, and runs and writes nothing. */
export async function plan(graph: StageGraph): Promise<PlannedStage[]> {
  const planned: PlannedStage[] = [];
  for (const stage of await graph.order()) {
    planned.push({
      stage: stage.id,
      inputs: (await stage.inputs()).map(({ id }) => id),
      files: [...new Set(stage.references.flatMap((found) => (found.to === 'path' ? found.spelling : [])))],
      reused: (await stage.storedVersion()) !== undefined,
    });
  }
  return planned;
}
