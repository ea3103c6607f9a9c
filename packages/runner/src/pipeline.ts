import type { Plugin } from '@medvec/core';
import { loadExperiment, type Experiment } from './experiment/load-experiment.js';
import { createRegistry, type BuiltIns } from './experiment/load-plugins.js';
import { Fingerprints } from './fingerprints.js';
import { RunFolder } from './folder/run-folder.js';
import { Host, type HostOptions } from './host.js';
import { Inputs } from './inputs.js';
import { Embeddings } from './stages/embeddings.js';
import { Evaluators } from './stages/evaluators.js';
import { Normalisers } from './stages/normalisers.js';
import { Sources } from './stages/sources.js';
import { Stages } from './stages/stages.js';

export interface PipelineOptions extends HostOptions {
  /** Plugins besides the built-in ones and those that the config names. */
  plugins?: readonly Plugin[];
  /** The run folder. Without one, nothing is written. */
  out?: string;
}

/** An experiment's stages, wired together. Each does its work only when asked. */
export class Pipeline {
  readonly inputs: Inputs;
  readonly fingerprints: Fingerprints;
  readonly sources: Sources;
  readonly embeddings: Embeddings;
  readonly evaluators: Evaluators;
  readonly normalisers: Normalisers;

  constructor(
    builtIns: BuiltIns,
    readonly experiment: Experiment,
    readonly host: Host,
    readonly folder?: RunFolder,
  ) {
    const built = (name: string) => this.embeddings.get(name);
    this.inputs = new Inputs(host.signal);
    const stages = new Stages(
      experiment,
      host,
      this.inputs,
      async (name) => (await built(name)).embedding,
      folder,
    );
    this.fingerprints = new Fingerprints(
      experiment,
      builtIns.codeVersion(),
      async (name) => (await built(name)).hash,
      this.inputs,
    );
    this.sources = new Sources(stages, this.fingerprints);
    this.embeddings = new Embeddings(stages, this.fingerprints, this.sources);
    this.evaluators = new Evaluators(stages, this.fingerprints, this.embeddings);
    this.normalisers = new Normalisers(stages, this.fingerprints);
  }
}

/** Checks a config, lends its pipeline to `use`, and clears up whatever happens. */
export async function withPipeline<Value>(
  builtIns: BuiltIns,
  config: string | object,
  options: PipelineOptions,
  use: (pipeline: Pipeline) => Promise<Value>,
): Promise<Value> {
  const experiment = await loadExperiment(config, createRegistry(builtIns, options.plugins));
  const host = new Host(experiment.registry, options);
  let folder: RunFolder | undefined;
  try {
    folder = options.out === undefined ? undefined : new RunFolder(options.out);
    return await use(new Pipeline(builtIns, experiment, host, folder));
  } finally {
    await host.close();
    folder?.close();
  }
}
