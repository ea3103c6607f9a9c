import {
  InputError,
  isInputError,
  messageOf,
  placeMessage,
  type Embedding,
  type OptionPath,
  type StageRecord,
} from '@medvec/core';
import { startsWith } from '../experiment/cross-checks.js';
import type { Experiment } from '../experiment/load-experiment.js';
import type { Section } from '../experiment/schema.js';
import type { RunFolder, WriteFiles } from '../folder/run-folder.js';
import type { Host, Scope } from '../host.js';
import type { Inputs } from '../inputs.js';

export type StageId = readonly [section: Section, name: string];

export interface Outcome<Result> {
  result: Result;
  record: StageRecord;
}

/** What a stage's provenance holds. */
export interface StageData<Result> {
  options: unknown;
  seconds: number;
  warnings: string[];
  result: Result;
}

/** What all stages have in common: they are announced, timed, stored, reused, and blamed for their errors. */
export class Stages {
  private readonly placed = new WeakSet<object>();

  constructor(
    readonly experiment: Experiment,
    readonly host: Host,
    readonly inputs: Inputs,
    private readonly embeddings: (name: string) => Promise<Embedding>,
    private readonly folder?: RunFolder,
  ) {}

  scope(id: StageId, seed = this.experiment.config.seed): Scope {
    return { stage: id.join('.'), seed: [seed], embeddings: this.embeddings };
  }

  /** The outcome of an earlier run with this fingerprint, and the folder below which its files lie. */
  async recall<Result>(
    id: StageId,
    fingerprint: string,
  ): Promise<(Outcome<Result> & { root: string }) | undefined> {
    const stored = await this.folder?.reuse<StageData<Result>>(id.join('/'), fingerprint);
    if (!stored) return undefined;
    const { seconds, warnings, result } = stored.data;
    const stage = id.join('.');
    for (const warning of warnings) this.host.log(stage).warn(warning);
    this.host.emit({ type: 'stage', stage, state: 'reused', seconds });
    return { result, record: { fingerprint, seconds, reused: true }, root: stored.root };
  }

  /** Does a stage's work and stores its result, with any files that `write` makes. */
  async perform<Done extends { result: unknown; write?: WriteFiles }>(
    id: StageId,
    fingerprint: string,
    work: (scope: Scope) => Promise<Done>,
  ): Promise<Done & Outcome<Done['result']>> {
    const scope = { ...this.scope(id), checkpoint: this.folder?.checkpoint(fingerprint) };
    this.host.emit({ type: 'stage', stage: scope.stage, state: 'started' });
    const start = performance.now();
    const done = await this.attempt(id, () => work(scope));
    const record = { fingerprint, seconds: secondsSince(start), reused: false };
    await this.store(id, { result: done.result, record }, done.write);
    this.host.emit({ type: 'stage', stage: scope.stage, state: 'finished', seconds: record.seconds });
    return { ...done, record };
  }

  async store(id: StageId, { result, record }: Outcome<unknown>, write?: WriteFiles): Promise<void> {
    const data: StageData<unknown> = {
      options: this.experiment.config[id[0]][id[1]],
      seconds: record.seconds,
      warnings: this.host.warnings
        .filter(({ stage }) => stage === id.join('.'))
        .map(({ message }) => this.inputs.conceal(message)),
      result,
    };
    await this.folder?.store(id.join('/'), record.fingerprint, data, write);
  }

  /** Gives an error from `work` its place in the config and the name of the plugin there, unless it has one. */
  async attempt<Value>(option: OptionPath, work: () => Value | Promise<Value>): Promise<Value> {
    const { signal } = this.host;
    signal.throwIfAborted();
    try {
      const value = await work();
      signal.throwIfAborted();
      return value;
    } catch (error) {
      signal.throwIfAborted();
      if (this.placed.has(error as object)) throw error;
      const placed = this.place(option, error);
      this.placed.add(placed);
      throw placed;
    }
  }

  private place(option: OptionPath, cause: unknown): Error {
    const { document, references } = this.experiment;
    if (isInputError(cause)) {
      return new InputError(placeMessage(document, [...option, ...(cause.option ?? [])], cause.message), {
        cause,
      });
    }
    const here = references.find((found) => found.to === 'plugin' && startsWith(option, found.option));
    const blame = here?.to === 'plugin' ? `The ${here.plugin.kind} "${here.plugin.name}" failed: ` : '';
    return new Error(placeMessage(document, option, blame + messageOf(cause)), { cause });
  }
}

export function secondsSince(start: number): number {
  return Math.round(performance.now() - start) / 1000;
}
