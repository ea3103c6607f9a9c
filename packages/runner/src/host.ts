import { mkdtempSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import {
  InputError,
  once,
  Random,
  rootContainer,
  tokens,
  type Checkpoint,
  type DependencyContainer,
  type Embedding,
  type Log,
  type PluginChoice,
  type PluginFactory,
  type PluginKind,
  type Products,
  type Progress,
  type RandomStreams,
  type Registry,
  type Results,
  type Token,
} from '@medvec/core';
import { createKernels, type Kernels } from '@medvec/kernels';
import { createTables, type Tables } from '@medvec/tables';
import type { RunEvent } from './events.js';
import { createScratch } from './scratch.js';

export interface HostOptions {
  /** By default, as many as there are cores. Results do not depend on it. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (event: RunEvent) => void;
  /** Whatever is registered here under one of the `tokens` replaces medvec's own. */
  container?: DependencyContainer;
}

/** What the plugins of one stage share. */
export interface Scope {
  stage: string;
  /** With the stage's name, this fixes their random numbers. */
  seed: (string | number)[];
  checkpoint?: Checkpoint;
  embeddings?: (name: string) => Promise<Embedding>;
}

export interface Services {
  tables: Tables;
  kernels: Kernels;
  signal: AbortSignal;
  log: Log;
  progress: Progress;
  plugins: PluginFactory;
  random: RandomStreams;
}

const noCheckpoint: Checkpoint = {
  enabled: false,
  read: () => Promise.resolve(undefined),
  write: () => Promise.resolve(),
};

const noEmbeddings = (name: string) =>
  Promise.reject(new InputError(`There is no embedding named "${name}" here.`));

/** The services of one run, and the containers that hand them to plugins. It must be closed. */
export class Host {
  readonly signal: AbortSignal;
  readonly tables: Tables;
  readonly kernels: Kernels;
  readonly warnings: Results['warnings'] = [];
  private readonly container: DependencyContainer;
  private readonly scratch;
  private readonly own;
  private readonly sources: Products['source'][] = [];

  constructor(
    readonly registry: Registry,
    private readonly options: HostOptions = {},
  ) {
    const { threads = availableParallelism(), signal = new AbortController().signal } = options;
    if (!Number.isInteger(threads) || threads < 1) {
      throw new InputError(`"threads" must be a whole number of at least 1, but is ${threads}.`);
    }
    this.container = (options.container ?? rootContainer).createChildContainer();
    this.signal = this.provide(this.container, tokens.signal, signal);
    this.scratch = createScratch();
    this.own = {
      tables: createTables({ scratch: this.newScratch(), threads, signal: this.signal }),
      kernels: createKernels({ threads, signal: this.signal }),
    };
    this.tables = this.provide(this.container, tokens.tables, this.own.tables) as Tables;
    this.kernels = this.provide(this.container, tokens.kernels, this.own.kernels) as Kernels;
  }

  /** Creates a plugin from resolved options, in a container of its own. */
  create<Kind extends PluginKind>(kind: Kind, { use, ...given }: PluginChoice, scope: Scope): Products[Kind] {
    const plugin = this.registry.find(kind, use);
    if (!plugin) throw new InputError(this.registry.explainMissing(kind, use));
    const options = structuredClone(given);
    const container = this.container.createChildContainer();
    const scratch = once(() => this.newScratch());
    container.register(tokens.options, { useValue: options });
    this.provide(container, tokens.random, this.random(scope));
    this.provide(container, tokens.log, this.log(scope.stage));
    this.provide(container, tokens.progress, this.progress(scope.stage));
    this.provide(container, tokens.checkpoint, scope.checkpoint ?? noCheckpoint);
    this.provide(container, tokens.embeddings, scope.embeddings ?? noEmbeddings);
    this.provide(container, tokens.plugins, this.plugins(scope));
    if (!container.isRegistered(tokens.scratch, true))
      container.register(tokens.scratch, { useFactory: scratch });
    const product = plugin.create(options, container);
    if (kind === 'source') this.sources.push(product as Products['source']);
    return product;
  }

  plugins({ stage, seed, embeddings }: Scope): PluginFactory {
    return {
      create: (kind, choice, role) => this.create(kind, choice, { stage, seed: [...seed, role], embeddings }),
    };
  }

  random({ stage, seed }: Scope): RandomStreams {
    return (...purpose) => new Random(stage, ...seed, ...purpose);
  }

  log(stage: string): Log {
    const say = (level: keyof Log, message: string) => this.emit({ type: 'message', stage, level, message });
    return {
      info: (message) => say('info', message),
      detail: (message) => say('detail', message),
      warn: (message) => {
        if (this.warnings.some((earlier) => earlier.stage === stage && earlier.message === message)) return;
        this.warnings.push({ stage, message });
        say('warn', message);
      },
    };
  }

  progress(stage: string): Progress {
    return (task, done, total) => this.emit({ type: 'progress', stage, task, done, total });
  }

  /** What medvec's own functions need, outside any plugin. */
  services(stage: string): Services {
    const { tables, kernels, signal } = this;
    const scope = { stage, seed: [] };
    return {
      tables,
      kernels,
      signal,
      log: this.log(stage),
      progress: this.progress(stage),
      plugins: this.plugins(scope),
      random: this.random(scope),
    };
  }

  emit(event: RunEvent): void {
    this.options.onProgress?.(event);
  }

  async close(): Promise<void> {
    try {
      await Promise.allSettled(this.sources.map(async (source) => source.close?.()));
      await Promise.all([this.own.tables.close(), this.own.kernels.close()]);
    } finally {
      this.scratch.remove();
    }
  }

  private newScratch(): string {
    return mkdtempSync(join(this.scratch.path, 'part-'));
  }

  /** Registers a service unless the caller has, and gives whichever stands. */
  private provide<Service>(container: DependencyContainer, token: Token<Service>, service: Service): Service {
    if (!container.isRegistered(token, true)) container.register(token, { useValue: service });
    return container.resolve(token);
  }
}
