import 'reflect-metadata';
import type { InjectionToken } from 'tsyringe';
import type { Embedding } from './embedding.js';
import type { Log } from './log.js';
import type { PluginChoice, PluginKind, Products } from './products.js';
import type { RandomStreams } from './random.js';
import type { ReadRecords } from './records.js';
import type { ConceptSource } from './source.js';
import type { TextReader } from './text-reader.js';

// Exported from here so that reflect-metadata is always loaded first.
export { container as rootContainer, inject, injectable, type DependencyContainer } from 'tsyringe';

export type Token<Service> = symbol & { readonly provides?: Service };

/** The part of a tsyringe container that a plugin uses. */
export interface Container {
  resolve<Service>(token: Token<Service> | InjectionToken<Service>): Service;
}

/** Tells how far a task has got. Cheap enough to call for every batch. */
export type Progress = (task: string, done: number, total?: number) => void;

/** One slot for the state of an unfinished stage. Only a stage with the same inputs and options reads it back. */
export interface Checkpoint {
  /** False where there is no run folder: `write` then keeps nothing. */
  enabled: boolean;
  read(): Promise<Uint8Array | undefined>;
  /** Replaces the slot, all or nothing, with the parts joined. Never give it patient-level data. */
  write(parts: Uint8Array[]): Promise<void>;
}

export interface PluginFactory {
  /** Creates a nested plugin. `role` tells it from its siblings, and gives it random numbers of its own. */
  create<Kind extends PluginKind>(kind: Kind, choice: PluginChoice, role: string): Products[Kind];
}

function token<Service>(name: string): Token<Service> {
  return Symbol.for(`medvec.${name}`);
}

/** All that a plugin may ask of its container. */
export const tokens = {
  /** The plugin's own resolved options. */
  options: token<unknown>('options'),
  /** `Tables`, the reader of users' files. */
  tables: token<unknown>('tables'),
  /** `Kernels`, the SIMD numerics. */
  kernels: token<unknown>('kernels'),
  random: token<RandomStreams>('random'),
  /** The seed itself, for a choice on which stages must agree, such as who is held out. */
  seed: token<number>('seed'),
  log: token<Log>('log'),
  progress: token<Progress>('progress'),
  signal: token<AbortSignal>('signal'),
  /** A folder of the plugin's own, which only the user can read and which is removed after the run. */
  scratch: token<string>('scratch'),
  checkpoint: token<Checkpoint>('checkpoint'),
  /** For a source: the names that the experiment's `labels` have for these keys. To other plugins it gives none. */
  labels: token<(keys: readonly string[]) => Promise<Map<string, string>>>('labels'),
  /** For a source: reads patients' ids, dates and hold-outs as the claims source does. */
  records: token<ReadRecords>('records'),
  plugins: token<PluginFactory>('plugins'),
  sources: token<(name: string) => Promise<ConceptSource>>('sources'),
  normalisers: token<(name: string) => Promise<TextReader>>('normalisers'),
  embeddings: token<(name: string) => Promise<Embedding>>('embeddings'),
};
