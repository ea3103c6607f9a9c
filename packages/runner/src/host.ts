import { mkdtempSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { stageFormats, type Registry, type StageSection } from '@medvec/config';
import {
  InputError,
  once,
  Random,
  rootContainer,
  tokens,
  type Checkpoint,
  type Container,
  type DependencyContainer,
  type Log,
  type PluginChoice,
  type PluginFactory,
  type PluginKind,
  type Products,
  type Progress,
  type RandomStreams,
  type Results,
  type Token,
} from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { servicesOf, type Services } from '@medvec/sdk';
import { createTables } from '@medvec/tables';
import type { InjectionToken } from 'tsyringe';
import type { RunEvent } from './events.js';
import { recordingContainer } from './recording-container.js';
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
  /** Stands in for the stage's own. */
  log?: Log;
  /** The product of a stage that it refers to. */
  fetch?: (section: StageSection, name: string) => Promise<unknown>;
  labels?: Services['labels'];
  /** Every token that they have asked for. */
  used?: Set<InjectionToken>;
}

const noCheckpoint: Checkpoint = {
  enabled: false,
  read: () => Promise.resolve(undefined),
  write: () => Promise.resolve(),
};

/** These only watch or house the work, so replacing them changes no result. */
const observers: unknown[] = [tokens.log, tokens.progress, tokens.signal, tokens.scratch, tokens.checkpoint];

/** The services of one run, and the containers that hand them to plugins. It must be closed. */
export class Host {
  readonly signal: AbortSignal;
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
    this.provide(this.container, tokens.tables, this.own.tables);
    this.provide(this.container, tokens.kernels, this.own.kernels);
  }

  /** Creates a plugin from resolved options, in a container of its own. */
  create<Kind extends PluginKind>(kind: Kind, { use, ...given }: PluginChoice, scope: Scope): Products[Kind] {
    const plugin = this.registry.find(kind, use);
    if (!plugin) throw new InputError(this.registry.explainMissing(kind, use));
    const options = structuredClone(given);
    const product = plugin.create(options, this.containerFor(scope, options));
    if (kind === 'source') this.sources.push(product as Products['source']);
    return product;
  }

  /** Whether the caller has registered something under a token, or under a token's name. */
  isReplaced(token: InjectionToken): boolean {
    const callers = this.options.container ?? rootContainer;
    const spellings = typeof token === 'string' ? [token, Symbol.for(token)] : [token];
    return spellings.some((one) => callers.isRegistered(one, true) && !observers.includes(one));
  }

  /** The names of the tokens that these scopes have used, or null if any of them is the caller's. */
  ownServices(scopes: Scope[]): string[] | null {
    const used = new Set(scopes.flatMap((scope) => [...(scope.used ?? [])]));
    if ([...used].some((token) => this.isReplaced(token))) return null;
    const nameOf = (token: InjectionToken) => (typeof token === 'symbol' ? Symbol.keyFor(token) : token);
    return [...used]
      .map(nameOf)
      .filter((name) => typeof name === 'string')
      .sort();
  }

  log(stage: string): Log {
    const say = (level: keyof Log, message: string) => this.emit({ type: 'message', stage, level, message });
    return {
      info: (message) => say('info', message),
      detail: (message) => say('detail', message),
      warn: (warning) => {
        const message = String(warning);
        if (this.warnings.some((earlier) => earlier.stage === stage && earlier.message === message)) return;
        this.warnings.push({ stage, message, ...(typeof warning !== 'string' && { parts: warning.parts }) });
        say('warn', message);
      },
    };
  }

  /** What medvec's own functions need, outside any plugin. */
  services(scope: Scope | string): Services {
    return servicesOf(this.containerFor(typeof scope === 'string' ? { stage: scope, seed: [] } : scope));
  }

  emit(event: RunEvent): void {
    this.options.onProgress?.(event);
  }

  /** Lets go of the records: the sources, the tables and the scratch files. The kernels still work. */
  readonly release = once(async () => {
    await Promise.allSettled(this.sources.map(async (source) => source.close?.()));
    await this.own.tables.close();
    await this.scratch.empty();
  });

  async close(): Promise<void> {
    try {
      await Promise.all([this.release(), this.own.kernels.close()]);
    } finally {
      this.scratch.remove();
    }
  }

  containerFor(scope: Scope, options?: unknown): Container {
    const { stage, seed, fetch, labels = () => Promise.resolve(new Map<string, string>()), used } = scope;
    const container = this.container.createChildContainer();
    const create: PluginFactory['create'] = (kind, choice, role) =>
      this.create(kind, choice, { stage, seed: [...seed, role], fetch, used });
    const progress: Progress = (task, done, total) =>
      this.emit({ type: 'progress', stage, task, done, total });
    // A checkpoint is found by a fingerprint, which knows nothing of the caller's services.
    const resumes = !Object.values(tokens).some((token) => this.isReplaced(token));
    this.provide(container, tokens.random, randomStreams(scope));
    this.provide<unknown>(container, tokens.seed, seed[0] ?? 0);
    container.register(tokens.log, { useValue: scope.log ?? this.callersLog() ?? this.log(stage) });
    this.provide(container, tokens.progress, progress);
    this.provide(container, tokens.checkpoint, (resumes && scope.checkpoint) || noCheckpoint);
    this.provide(container, tokens.labels, labels);
    this.provide(container, tokens.plugins, { create });
    for (const [format, section] of Object.entries(stageFormats)) {
      this.provide<unknown>(container, tokens[section], async (name: string) => {
        const product = await fetch?.(section, name);
        if (product) return product;
        throw new InputError(
          `There is no ${format} named "${name}" here. An option of the format "${format}" must name it.`,
        );
      });
    }
    if (!container.isRegistered(tokens.scratch, true))
      container.register(tokens.scratch, { useFactory: once(() => this.newScratch()) });
    if (options !== undefined) container.register(tokens.options, { useValue: options });
    const recording = recordingContainer(container, used ?? new Set());
    this.provide(container, tokens.records, this.registry.records(servicesOf(recording)));
    return recording;
  }

  /** A caller's own log is like the terminal: it hears each warning as exact text. */
  private callersLog(): Log | undefined {
    if (!this.container.isRegistered(tokens.log, true)) return undefined;
    const log = this.container.resolve<Log>(tokens.log);
    return {
      info: (message) => log.info(message),
      detail: (message) => log.detail(message),
      warn: (message) => log.warn(String(message)),
    };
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

export function randomStreams({ stage, seed }: Scope): RandomStreams {
  return (...purpose) => new Random(stage, ...seed, ...purpose);
}
