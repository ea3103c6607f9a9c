import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues, type Embedding, type TextReader, type Results } from '@medvec/core';
import { renderReport } from '@medvec/report';
import { stringify } from 'yaml';
import { rehearse } from './check.js';
import { resultsVersion } from './folder/results-file.js';
import { runFiles, RunFolder, type RunData } from './folder/run-folder.js';
import { concealWarning } from './graph/inputs.js';
import { byName, type StageGraph } from './graph/stage-graph.js';
import { secondsSince, type StageType } from './graph/stage.js';
import { reportMaps } from './report-maps.js';
import { embeddingStage } from './stages/embedding.js';
import { evaluatorStage } from './stages/evaluator.js';
import { normaliserStage } from './stages/normaliser.js';
import { sourceStage } from './stages/source.js';

export interface FinishedRun {
  results: Results;
  embeddings: Record<string, Embedding>;
  models: Record<string, TextReader>;
}

/** Runs every stage, and writes the run folder if there is one. */
export async function run(graph: StageGraph, version: string): Promise<FinishedRun> {
  const { out, host } = graph;
  const folder = (graph.folder = out === undefined ? undefined : new RunFolder(out, host.log('run')));
  const started = new Date().toISOString();
  const start = performance.now();
  try {
    await runStages(graph);
    const run = await gather(graph, {
      versions: { medvec: version, node: process.versions.node },
      started,
      seconds: secondsSince(start),
    });
    // It goes on while the report is drawn, and a failure is heard when the host closes.
    host.release().catch(() => {});
    const retired = await folder?.publish(
      (root) => writeRunFiles(graph, run, root),
      (path) => graph.inputs.has(path),
    );
    if (retired?.length)
      host.log('run').info(`No longer in the config, so moved to earlier/: ${retired.join(', ')}.`);
    return run;
  } catch (error) {
    if (folder?.hasKeptFiles())
      host.log('run').info(`What was finished is kept in ${folder.staging}, and the next run will reuse it.`);
    throw error;
  }
}

async function runStages(graph: StageGraph): Promise<void> {
  const stages = await graph.order();
  // Every file is noted before any is read, so that a change in the meantime shows.
  await graph.labels.noted();
  for (const stage of stages) {
    graph.folder?.reserve(stage.path, stage.type.outputs?.(stage.name) ?? []);
    await stage.storedVersion();
  }
  for (const source of graph.all(sourceStage)) await source.outcome();
  const stored = await byName(graph.all(embeddingStage), (stage) => stage.storedVersion());
  if (Object.values(stored).includes(undefined)) await rehearse(graph);
  for (const stage of stages) await stage.outcome();
}

async function gather(
  graph: StageGraph,
  facts: Pick<Results, 'versions' | 'started' | 'seconds'>,
): Promise<FinishedRun> {
  const { experiment, host, inputs } = graph;
  const outcomes = <Options, Product, Result>(type: StageType<Options, Product, Result>) =>
    byName(graph.all(type), (stage) => stage.outcome());
  const [sources, embeddings] = [await outcomes(sourceStage), await outcomes(embeddingStage)];
  const [normalisers, evaluators] = [await outcomes(normaliserStage), await outcomes(evaluatorStage)];
  const results: Results = {
    formatVersion: resultsVersion,
    ...facts,
    seed: experiment.config.seed,
    inputs: await inputs.list(),
    sources: mapValues(sources, ({ result }) => result.summary),
    data: Object.fromEntries(
      Object.entries(sources).flatMap(([name, { result }]) => (result.data ? [[name, result.data]] : [])),
    ),
    embeddings: mapValues(embeddings, ({ result, record }) => ({ ...result.facts, ...record })),
    normalisers: mapValues(normalisers, ({ result, record }) => ({ ...result, ...record })),
    evaluators: mapValues(evaluators, ({ result: { subjects, skipped, coverage }, record }) => ({
      subjects,
      skipped,
      coverage,
      ...record,
    })),
    scores: Object.values(evaluators).flatMap(({ result }) => result.scores),
    differences: Object.values(evaluators).flatMap(({ result }) => result.differences),
    warnings: host.warnings.map((warning) => concealWarning(warning, inputs.conceal)),
  };
  return {
    results,
    embeddings: mapValues(embeddings, ({ product }) => product),
    models: mapValues(normalisers, ({ product }) => product),
  };
}

async function writeRunFiles(graph: StageGraph, { results }: FinishedRun, root: string): Promise<RunData> {
  const { experiment, host } = graph;
  const groupings = await byName(
    graph.all(evaluatorStage),
    async (stage) => new Map((await stage.outcome()).result.groups),
  );
  const { embeddings, maps } = await reportMaps(graph, results);
  const content = { results, embeddings, groupings: new Map(Object.entries(groupings)) };
  const config = stringify(experiment.config, {
    aliasDuplicateObjects: false,
    lineWidth: 0,
    compat: 'yaml-1.1',
  });
  await writeFile(join(root, runFiles.config), config);
  await writeFile(join(root, runFiles.report), await renderReport(content, host.services('report')));
  await writeFile(join(root, runFiles.results), `${JSON.stringify(results, null, 2)}\n`);
  host.signal.throwIfAborted();
  return { maps, hashes: graph.inputs.hashes.lasting };
}
