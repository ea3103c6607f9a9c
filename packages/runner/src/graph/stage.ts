import { randomUUID } from 'node:crypto';
import { messageFrom, once, type Checkpoint, type MessagePart, type StageRecord } from '@medvec/core';
import type { ResolvedConfig, Section } from '../experiment/schema.js';
import { findStage, hasStage, type RunFolder, type WriteFiles } from '../folder/run-folder.js';
import type { StoredStage } from '../folder/stored-stage.js';
import { hashValue } from '../hashing.js';
import { Entry, type Setting } from './entry.js';
import { concealWarning } from './inputs.js';

/** All that differs between the sections of a config. */
export interface StageType<Options = never, Product = unknown, Result = unknown> {
  section: Section;
  /** The files that it will store. */
  outputs?(name: string): string[];
  /** The stages that it sees though no option names them. */
  implied?(stage: Stage<Options>): Promise<Stage[]>;
  /** Anything else that its work can see. */
  sees?(stage: Stage<Options>): unknown;
  /** What the stages that refer to it can see besides, and that is added to its product without redoing it. */
  shows?(stage: Stage<Options>): unknown;
  /** Whether a stored result still holds, where what its work sees is known only once it has run. */
  isCurrent?(stage: Stage<Options>, result: Result): Promise<boolean>;
  make(stage: Stage<Options>, checkpoint?: Checkpoint): Promise<Made<Product, Result>>;
  /** The product again, from the files below `root`. With `write`, it is stored anew. */
  load(stage: Stage<Options>, root: string, result: Result): Promise<Made<Product, Result>>;
}

export interface Made<Product, Result> {
  /** What other stages, and the plugins that refer to it, are given. */
  product: Product;
  /** What is kept in its provenance. */
  result: Result;
  /** A hash of the product, where a plugin could give another for the same fingerprint. */
  digest?: string;
  write?: WriteFiles;
}

export interface Outcome<Product, Result> extends Made<Product, Result> {
  record: StageRecord;
  /** What it adds to the fingerprints of the stages that refer to it. */
  version: string;
}

/** What a stage's provenance holds. */
export interface StageData<Result> {
  options: unknown;
  seconds: number;
  warnings: (string | readonly MessagePart[])[];
  /** The services that it asked for, or null if a caller had replaced one of them. */
  services: string[] | null;
  digest?: string;
  result: Result;
}

/** What a stage knows of the graph that it is in. */
export interface Surroundings extends Setting {
  labels: Entry<ResolvedConfig['labels']>;
  /** Where earlier runs are, and, unless this one only looks, where it is stored. */
  out?: string;
  folder?: RunFolder;
  named(section: Section, name: string): Stage;
  stage<Options, Product, Result>(
    type: StageType<Options, Product, Result>,
    name: string,
  ): Stage<Options, Product, Result>;
}

/** A named thing in an experiment. It is run at most once, when asked, and only if no earlier run will do. */
export class Stage<Options = unknown, Product = unknown, Result = unknown> extends Entry<Options> {
  readonly path: string;

  constructor(
    readonly graph: Surroundings,
    readonly type: StageType<never, Product, Result>,
    readonly name: string,
  ) {
    super(graph, [type.section, name]);
    this.path = `${type.section}/${name}`;
    this.scope.fetch = async (section, name) =>
      this.referred()
        .find(({ path }) => path === `${section}/${name}`)
        ?.product();
  }

  /** The stages that its options name. */
  referred(): Stage[] {
    return this.references.flatMap((found) =>
      found.to === 'stage' ? this.graph.named(found.section, found.name) : [],
    );
  }

  readonly inputs: () => Promise<Stage[]> = once(async () => [
    ...new Set([...this.referred(), ...((await this.type.implied?.(this.own)) ?? [])]),
  ]);

  async product(): Promise<Product> {
    return (await this.outcome()).product;
  }

  readonly outcome: () => Promise<Outcome<Product, Result>> = once(async () => {
    const versions = [];
    for (const input of await this.inputs()) versions.push((await input.outcome()).version);
    const { fingerprint, stored } = await this.lookFor(versions);
    const { record, ...made } = stored ? await this.reuse(stored) : await this.perform(fingerprint);
    const state = stored ? 'reused' : 'finished';
    this.graph.host.emit({ type: 'stage', stage: this.id, state, seconds: record.seconds });
    return { ...made, record, version: await this.version(record.fingerprint, made.digest) };
  });

  /** Its version if a run would reuse it, found without running anything. */
  readonly storedVersion: () => Promise<string | undefined> = once(async () => {
    const versions = [];
    for (const input of await this.inputs()) versions.push(await input.storedVersion());
    const { stored } = await this.lookFor(versions);
    return stored && this.version(stored.fingerprint, stored.data.digest);
  });

  /** What an earlier run stored, with this fingerprint or any, unless a service that it used is the caller's. */
  async earlier(fingerprint?: string): Promise<StoredStage<StageData<Result>> | undefined> {
    const { out, host } = this.graph;
    const stored =
      out === undefined ? undefined : await findStage<StageData<Result>>(out, this.path, fingerprint);
    if (!stored?.data.services?.every((name) => !host.isReplaced(name))) return undefined;
    return ((await this.type.isCurrent?.(this.own, stored.data.result)) ?? true) ? stored : undefined;
  }

  private get own(): Stage<never> {
    return this as Stage as Stage<never>;
  }

  /** Work that has never been done need not wait for its files' hashes. */
  private async lookFor(inputs: (string | undefined)[]) {
    const { out } = this.graph;
    await this.noted();
    const fingerprint = this.fingerprint(inputs);
    fingerprint.catch(() => {});
    const isDone = out !== undefined && hasStage(out, this.path);
    return { fingerprint, stored: isDone ? await this.earlier(await fingerprint) : undefined };
  }

  private async fingerprint(inputs: (string | undefined)[]): Promise<string> {
    const [own, seen] = await Promise.all([this.hash(), this.type.sees?.(this.own)]);
    return hashValue([own, inputs, seen]);
  }

  private async version(fingerprint: string, digest: string | undefined): Promise<string> {
    return hashValue([fingerprint, digest, await this.type.shows?.(this.own)]);
  }

  private async reuse(stored: StoredStage<StageData<Result>>) {
    const { fingerprint, root, data } = stored;
    this.graph.folder?.adopt(stored);
    for (const warning of data.warnings)
      this.services.log.warn(typeof warning === 'string' ? warning : messageFrom(warning));
    const made = await this.attempt(() => this.type.load(this.own, root, data.result));
    if (made.write) await this.store(fingerprint, { ...data, result: made.result }, made.write);
    return { ...made, digest: data.digest, record: { fingerprint, seconds: data.seconds, reused: true } };
  }

  private async perform(expected: Promise<string>) {
    const { host, inputs, folder } = this.graph;
    host.emit({ type: 'stage', stage: this.id, state: 'started' });
    const start = performance.now();
    const made = await this.attempt(() => this.type.make(this.own, folder?.checkpoint(expected)));
    const seconds = secondsSince(start);
    const warnings = host.warnings
      .filter(({ stage }) => stage === this.id)
      .map((warning) => concealWarning(warning, inputs.conceal))
      .map(({ message, parts }) => parts ?? message);
    // Nothing shows whether a caller's service will do the same next time. A source does much of its
    // work on behalf of the stages that read it, so theirs include its own.
    const services = host.ownServices([this, ...(await this.inputs())].map(({ scope }) => scope));
    const fingerprint = services ? await expected : randomUUID();
    const { result, digest, write } = made;
    await this.store(
      fingerprint,
      { options: this.options, seconds, warnings, services, digest, result },
      write,
    );
    return { ...made, record: { fingerprint, seconds, reused: false } };
  }

  private async store(fingerprint: string, data: StageData<Result>, write?: WriteFiles): Promise<void> {
    await this.graph.inputs.assertUnchanged();
    await this.graph.folder?.store(this.path, fingerprint, data, write);
  }
}

export function secondsSince(start: number): number {
  return Math.round(performance.now() - start) / 1000;
}
