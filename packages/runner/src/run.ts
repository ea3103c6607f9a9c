import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues, once, type Embedding, type NormaliserModel, type Results } from '@medvec/core';
import { leadingEmbedding, renderReport } from '@medvec/report';
import { stringify } from 'yaml';
import { sections } from './experiment/schema.js';
import { resultsVersion } from './folder/results-file.js';
import { runFiles } from './folder/run-folder.js';
import type { Pipeline } from './pipeline.js';
import { embeddingFiles } from './stages/embeddings.js';
import { compareNormalisers } from './stages/normalisers.js';
import { secondsSince } from './stages/stages.js';

export interface FinishedRun {
  results: Results;
  embeddings: Record<string, Embedding>;
  models: Record<string, NormaliserModel>;
}

/** Runs every stage, and writes the run folder if there is one. */
export async function run(pipeline: Pipeline, version: string): Promise<FinishedRun> {
  try {
    return await runStages(pipeline, version);
  } catch (error) {
    const { folder, host } = pipeline;
    if (folder?.hasKeptFiles()) {
      host.log('run').info(`What was finished is kept in ${folder.staging}, and the next run will reuse it.`);
    }
    throw error;
  }
}

async function runStages(pipeline: Pipeline, version: string): Promise<FinishedRun> {
  const { experiment, host, folder } = pipeline;
  const { config } = experiment;
  const started = new Date().toISOString();
  const start = performance.now();
  reserveFiles(pipeline);
  pipeline.embeddings.beforeTraining = once(() => rehearse(pipeline));

  const ofEmbeddings = await pipeline.evaluators.of('embedding');
  const ofNormalisers = await pipeline.evaluators.of('normaliser');
  const sources = await inTurn(config.sources, (name) => pipeline.sources.describe(name));
  const built = await inTurn(config.embeddings, (name) => pipeline.embeddings.get(name));
  const fitted = await inTurn(config.normalisers, (name) => pipeline.normalisers.fit(name, ofNormalisers));
  const evaluations = await inTurn(config.evaluators, async (name) =>
    ofEmbeddings.has(name)
      ? pipeline.evaluators.evaluate(name, ofEmbeddings.get(name)!)
      : compareNormalisers(name, new Map(Object.entries(fitted))),
  );

  const results: Results = {
    formatVersion: resultsVersion,
    versions: { medvec: version, node: process.versions.node },
    seed: config.seed,
    started,
    seconds: secondsSince(start),
    inputs: pipeline.inputs.list(),
    sources: mapValues(sources, ({ summary }) => summary),
    data: Object.fromEntries(
      Object.entries(sources).flatMap(([name, { data }]) => (data ? [[name, data]] : [])),
    ),
    embeddings: mapValues(built, ({ record }) => record),
    normalisers: mapValues(fitted, ({ record }) => record),
    evaluators: mapValues(evaluations, ({ record }) => record),
    scores: Object.values(evaluations).flatMap(({ scores }) => scores),
    differences: Object.values(evaluations).flatMap(({ differences }) => differences),
    warnings: host.warnings.map(({ stage, message }) => ({
      stage,
      message: pipeline.inputs.conceal(message),
    })),
  };
  const embeddings = mapValues(built, ({ embedding }) => embedding);

  const retired = await folder?.publish(
    async (root) => {
      await writeFile(
        join(root, runFiles.config),
        stringify(config, { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' }),
      );
      const content = {
        results,
        embeddings: new Map(leadingEmbedding(results).map((name) => [name, embeddings[name]])),
        groupings: new Map(Object.entries(evaluations).map(([name, { groups }]) => [name, new Map(groups)])),
      };
      await writeFile(join(root, runFiles.report), await renderReport(content, host.services('report')));
      await writeFile(join(root, runFiles.results), `${JSON.stringify(results, null, 2)}\n`);
      host.signal.throwIfAborted();
    },
    (path) => pipeline.inputs.has(path),
  );
  if (retired?.length)
    host.log('run').info(`No longer in the config, so moved to earlier/: ${retired.join(', ')}.`);
  return { results, embeddings, models: mapValues(fitted, ({ model }) => model) };
}

export async function inTurn<Value>(
  section: object,
  work: (name: string) => Promise<Value>,
): Promise<Record<string, Value>> {
  const done: [string, Value][] = [];
  for (const name of Object.keys(section)) done.push([name, await work(name)]);
  return Object.fromEntries(done);
}

function reserveFiles({ experiment: { config }, folder }: Pipeline): void {
  for (const section of sections) {
    for (const name of Object.keys(config[section])) {
      folder?.reserve(`${section}/${name}`, section === 'embeddings' ? embeddingFiles(name) : []);
    }
  }
}

/** Finds, before an hour of training, the faults that would come to light after it. */
async function rehearse({
  experiment: { config },
  embeddings,
  evaluators,
  normalisers,
}: Pipeline): Promise<void> {
  await embeddings.labels();
  for (const name of Object.keys(config.normalisers)) await normalisers.folds(name);
  for (const [name, evaluator] of await evaluators.of('embedding')) {
    // Mapping can mean reading gigabytes of UMLS, which is too much to do twice.
    const isMapped = evaluators.candidates(name).some((candidate) => 'from' in config.embeddings[candidate]);
    await (isMapped
      ? evaluators.concepts(name, evaluator)
      : evaluators.share(name, evaluator, (subject) => embeddings.expectedKeys(subject)));
  }
}
