import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { placeMessage, startsWith, type Reference } from '@medvec/config';
import { InputError, isInputError, messageOf, once, remember, type OptionPath } from '@medvec/core';
import type { Services } from '@medvec/sdk';
import type { Experiment } from '../experiment/load-experiment.js';
import { hashValue } from '../hashing.js';
import type { Host, Scope } from '../host.js';
import type { Inputs } from './inputs.js';

export interface Setting {
  experiment: Experiment;
  host: Host;
  inputs: Inputs;
  /** A hash of medvec's own code. */
  codeVersion: string;
}

/** By section, an option that is applied to what has been made, so that changing it makes nothing again. */
const appliedLater: Record<string, string | undefined> = { normalisers: 'overrides' };

const placed = new WeakSet<object>();

/** One entry of the config: its options, what they refer to, and the blame for what goes wrong with them. */
export class Entry<Options = unknown> {
  /** Such as `embeddings.default`. */
  readonly id: string;
  readonly options: Options;
  readonly references: Reference[];
  readonly seed: number;
  readonly scope: Scope;
  private readonly known = new Map<unknown, Promise<unknown>>();

  constructor(
    readonly setting: Setting,
    private readonly option: OptionPath,
  ) {
    const { config, references } = setting.experiment;
    this.id = option.join('.');
    this.options = option.reduce<unknown>((value, step) => (value as never)[step], config) as Options;
    this.references = references.filter((reference) => startsWith(reference.option, option));
    this.seed = (option[0] === 'embeddings' ? (this.options as { seed?: number }).seed : null) ?? config.seed;
    this.scope = { stage: this.id, seed: [this.seed], used: new Set() };
  }

  get services(): Services {
    return this.setting.host.services(this.scope);
  }

  /** Starts to hash what each reference stands for. Once this is done, a change to any of its files will be seen. */
  readonly noted = once(async () => {
    const noted = [];
    for (const reference of this.references) {
      const reads = reference.to === 'path' ? await this.reads() : undefined;
      const hash = this.contentsOf(reference, reads && new Set([...reads.records, ...reads.others])).then(
        hashValue,
      );
      hash.catch(() => {});
      noted.push({ name: reference.option[this.option.length], hash });
    }
    return noted;
  });

  /** Of its options and seed, the files that they name, and the code of medvec and of its plugins. */
  readonly hash = once(async () => {
    const later = appliedLater[this.option[0]];
    const options = later ? { ...this.options, [later]: null } : this.options;
    const referred = await this.hashesOf((name) => !later || name !== later);
    return hashValue([this.setting.codeVersion, this.option, options, this.seed, referred]);
  });

  /** Of the option that `hash` leaves out, if it is given, and its files. */
  readonly laterHash = once(async () => {
    const later = appliedLater[this.option[0]];
    const value = later && (this.options as Record<string, unknown>)[later];
    return value ? hashValue([value, await this.hashesOf((name) => name === later)]) : undefined;
  });

  /** The files that its plugin will read, where the plugin says. */
  readonly reads = once(() => {
    const own = this.references.find(
      ({ to, option }) => to === 'plugin' && option.length === this.option.length,
    );
    const container = this.setting.host.containerFor(this.scope);
    return this.attempt(() =>
      own?.to === 'plugin' ? own.plugin.reads?.(own.options, container) : undefined,
    );
  });

  /** Does `work` for this entry the first time that it is asked for, and remembers the answer. */
  once<Value>(work: (entry: this) => Value | Promise<Value>): Promise<Value> {
    return remember(this.known, work, () => this.attempt(() => work(this))) as Promise<Value>;
  }

  /** Gives an error from `work` its place in the config and the name of the plugin there, unless it has one. */
  async attempt<Value>(work: () => Value | Promise<Value>, ...below: OptionPath): Promise<Value> {
    const { signal } = this.setting.host;
    signal.throwIfAborted();
    try {
      const value = await work();
      signal.throwIfAborted();
      return value;
    } catch (cause) {
      signal.throwIfAborted();
      const error = placed.has(cause as object)
        ? (cause as Error)
        : this.place(cause, [...this.option, ...below]);
      placed.add(error);
      throw error;
    }
  }

  private place(cause: unknown, option: OptionPath): Error {
    const { document } = this.setting.experiment;
    if (isInputError(cause))
      return new InputError(placeMessage(document, [...option, ...(cause.option ?? [])], cause.message), {
        cause,
      });
    const here = this.references.find((found) => found.to === 'plugin' && startsWith(option, found.option));
    const blame = here?.to === 'plugin' ? `The ${here.plugin.kind} "${here.plugin.name}" failed: ` : '';
    return new Error(placeMessage(document, option, blame + messageOf(cause)), { cause });
  }

  private async hashesOf(isWanted: (name: OptionPath[number]) => boolean): Promise<string[]> {
    const wanted = (await this.noted()).filter(({ name }) => isWanted(name));
    return (await Promise.all(wanted.map(({ hash }) => hash))).sort();
  }

  private async contentsOf(reference: Reference, read: Set<string> | undefined): Promise<unknown> {
    const { experiment, inputs } = this.setting;
    if (reference.to === 'stage') return null;
    if (reference.to === 'path') return inputs.read(reference, read);

    const { plugin, options } = reference;
    const version = experiment.registry.versionOf(plugin);
    const readsUnseen = plugin.kind === 'source' && this.references.every(({ to }) => to === 'plugin');
    if (!version || plugin.volatile?.(options) || readsUnseen) return randomUUID();
    // An author may have forgotten `format: path`.
    const marked = this.references.flatMap((other) => (other.to === 'path' ? other.pattern : []));
    const unmarked = [];
    for (const spelling of textsIn(options).filter((text) => !marked.includes(text))) {
      for (const pattern of [resolve(experiment.folder, spelling), resolve(spelling)].filter(isFile))
        unmarked.push(inputs.read({ pattern, spelling }));
    }
    return [version, await Promise.all(unmarked)];
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
