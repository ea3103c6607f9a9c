import { InputError, once, remember, suggest, type Plugin } from '@medvec/core';
import { loadExperiment, type Experiment } from '../experiment/load-experiment.js';
import { createRegistry, type BuiltIns } from '../experiment/load-plugins.js';
import type { ResolvedConfig, Section } from '../experiment/schema.js';
import { runStage, type RunData, type RunFolder } from '../folder/run-folder.js';
import { readStage } from '../folder/stored-stage.js';
import { Host, type HostOptions } from '../host.js';
import { embeddingStage } from '../stages/embedding.js';
import { evaluatorStage } from '../stages/evaluator.js';
import { normaliserStage } from '../stages/normaliser.js';
import { openSource, sourceStage, type SharedSource } from '../stages/source.js';
import { Entry } from './entry.js';
import { FileHashes } from './file-hashes.js';
import { Inputs } from './inputs.js';
import { Stage, type StageType, type Surroundings } from './stage.js';

export interface GraphOptions extends HostOptions {
  /** Plugins besides the built-in ones and those that the config names. */
  plugins?: readonly Plugin[];
  /** The run folder. Without one, nothing is written. */
  out?: string;
}

const types: StageType[] = [sourceStage, embeddingStage, normaliserStage, evaluatorStage];

/** An experiment's stages, linked by the references in their options. Each does its work only when asked. */
export class StageGraph implements Surroundings {
  readonly inputs: Inputs;
  readonly labels: Entry<ResolvedConfig['labels']>;
  folder?: RunFolder;
  private readonly stages = new Map<string, Stage>();

  constructor(
    readonly experiment: Experiment,
    readonly host: Host,
    readonly codeVersion: string,
    readonly out?: string,
  ) {
    this.inputs = new Inputs(new FileHashes(host.signal, () => this.earlierRun()?.hashes));
    this.labels = new Entry(this, ['labels']);
  }

  /** What the last run in the folder kept of the run as a whole. */
  readonly earlierRun = once(() =>
    this.out === undefined ? undefined : readStage<RunData>(this.out, runStage)?.data,
  );

  named(section: Section, name: string): Stage {
    const type = types.find((type) => type.section === section)!;
    return remember(this.stages, `${section}.${name}`, () => new Stage(this, type, name));
  }

  stage<Options, Product, Result>({ section }: StageType<Options, Product, Result>, name: string) {
    return this.named(section, name) as Stage<Options, Product, Result>;
  }

  all<Options, Product, Result>(type: StageType<Options, Product, Result>) {
    return Object.keys(this.experiment.config[type.section]).map((name) => this.stage(type, name));
  }

  /** Every stage, each after its inputs. */
  async order(): Promise<Stage[]> {
    const ordered = new Set<Stage>();
    const visit = async (stage: Stage) => {
      if (ordered.has(stage)) return;
      for (const input of await stage.inputs()) await visit(input);
      ordered.add(stage);
    };
    for (const type of types) for (const stage of this.all(type)) await visit(stage);
    return [...ordered];
  }

  /** A source, not yet read. Its name may be left out where there is only one. With `everyone`, it holds nobody out. */
  source(name?: string, { everyone = false } = {}): Promise<SharedSource> {
    const names = Object.keys(this.experiment.config.sources);
    if (name === undefined && names.length !== 1) {
      throw new InputError(
        names.length === 0
          ? 'The experiment has no sources.'
          : `Say which source to use: ${names.join(', ')}.`,
      );
    }
    if (name !== undefined && !names.includes(name))
      throw new InputError(`There is no source named "${name}". ${suggest(name, names)}`);
    const stage = this.stage(sourceStage, name ?? names[0]);
    if (everyone && stage.options.holdOut) stage.options.holdOut = 0;
    return stage.once(openSource);
  }
}

/** Checks a config, lends its stages to `use`, and clears up whatever happens. */
export async function withStages<Value>(
  builtIns: BuiltIns,
  config: string | object,
  options: GraphOptions,
  use: (graph: StageGraph) => Promise<Value>,
): Promise<Value> {
  const host = new Host(createRegistry(builtIns, options.plugins), options);
  let graph: StageGraph | undefined;
  try {
    graph = new StageGraph(await loadExperiment(config, host), host, builtIns.codeVersion(), options.out);
    return await use(graph);
  } finally {
    graph?.inputs.hashes.close();
    await host.close();
    graph?.folder?.close();
  }
}

export async function byName<Own extends Stage, Value>(
  stages: Own[],
  work: (stage: Own) => Promise<Value>,
): Promise<Record<string, Value>> {
  const done: [string, Value][] = [];
  for (const stage of stages) done.push([stage.name, await work(stage)]);
  return Object.fromEntries(done);
}
