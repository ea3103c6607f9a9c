import type { DataReport, EvaluatorRecord, Results } from '@medvec/core';
import { namedGemChoices, type NamedGemChoice } from './gem-choices.js';
import { byName, type StageGraph } from './graph/stage-graph.js';
import { nameCoverage, type NameCoverage } from './name-coverage.js';
import { recipeOf } from './stages/embedding-recipes.js';
import { embeddingStage } from './stages/embedding.js';
import { candidatesOf, conceptsOf, createEvaluator, evaluatorStage, sharedKeys } from './stages/evaluator.js';
import { labelsFor } from './stages/labels.js';
import { foldsOf, normaliserStage } from './stages/normaliser.js';
import { openSource, sourceStage } from './stages/source.js';

/** What can be known of an experiment without training. */
export interface Checked extends Pick<Results, 'sources' | 'warnings'> {
  data: Record<string, DataReport | undefined>;
  /** For each source, how much of each code system the labels name. */
  names: Record<string, NameCoverage[]>;
  /** For each source, the codes for which a GEM left a choice and those that it kept, the commonest first. */
  gemChoices: Record<string, NamedGemChoice[]>;
  /** `memory` is roughly the most bytes that training will hold, where the trainer can tell. */
  embeddings: Record<string, { concepts: number; memory?: number }>;
  evaluators: Record<string, Pick<EvaluatorRecord, 'subjects' | 'skipped' | 'coverage'>>;
  /** Of the first fold. */
  normalisers: Record<string, { folds: number; examples: number; terms: number; test: number }>;
}

const expectedKeys = (stage: Parameters<typeof recipeOf>[0]) => recipeOf(stage).keys();

export async function check(graph: StageGraph): Promise<Checked> {
  await labelsFor(graph, []);
  return {
    sources: await byName(graph.all(sourceStage), async (stage) => (await stage.once(openSource)).summary()),
    data: await byName(graph.all(sourceStage), async (stage) => (await stage.once(openSource)).report?.()),
    names: await byName(graph.all(sourceStage), async (stage) =>
      nameCoverage(await stage.once(openSource), graph),
    ),
    gemChoices: await byName(graph.all(sourceStage), async (stage) =>
      namedGemChoices(await stage.once(openSource), graph),
    ),
    embeddings: await byName(graph.all(embeddingStage), async (stage) => ({
      concepts: (await stage.once(expectedKeys)).length,
      memory: await recipeOf(stage).memory?.(),
    })),
    evaluators: await byName(await embeddingEvaluators(graph), async (stage) => {
      const { subjects, skipped, coverage } = await sharedKeys(stage, (subject) =>
        subject.once(expectedKeys),
      );
      return { subjects, skipped, coverage };
    }),
    normalisers: await byName(graph.all(normaliserStage), async (stage) => {
      const folds = await stage.once(foldsOf);
      const [{ data, test }] = folds;
      return {
        folds: folds.length,
        examples: data.examples.length,
        terms: data.terminology.length,
        test: test.length,
      };
    }),
    warnings: graph.host.warnings,
  };
}

/** Finds, before an hour of training, the faults that would come to light after it. */
export async function rehearse(graph: StageGraph): Promise<void> {
  await labelsFor(graph, []);
  for (const stage of graph.all(normaliserStage)) await stage.once(foldsOf);
  for (const stage of await embeddingEvaluators(graph)) {
    // Mapping can mean reading gigabytes of UMLS, which is too much to do twice.
    const isMapped = candidatesOf(stage).some(({ options }) => 'from' in options);
    await (isMapped ? stage.once(conceptsOf) : sharedKeys(stage, (subject) => subject.once(expectedKeys)));
  }
}

async function embeddingEvaluators(graph: StageGraph) {
  const evaluators = await byName(graph.all(evaluatorStage), (stage) => stage.once(createEvaluator));
  return graph.all(evaluatorStage).filter(({ name }) => evaluators[name].subject !== 'normaliser');
}
