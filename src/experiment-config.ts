import type { Plugin, PluginKind } from '@medvec/core';
import type { FileEntry, MappedEntry, ResolvedConfig, TrainedEntry } from '@medvec/runner';
import type { BuiltInPlugin } from './built-ins.js';

/** Options as they are written, before their defaults are filled in. */
type Written<Options> = Options extends readonly (infer Item)[]
  ? readonly Written<Item>[]
  : Options extends object
    ? { [Key in keyof Options]?: Written<Options[Key]> }
    : Options;

/** Any setting may be a list of values to try. */
type Swept<Options> = { [Key in keyof Options]: Options[Key] | readonly Options[Key][] };

type Choice<Plugins, Kind extends PluginKind> =
  Plugins extends Plugin<infer Kinds, infer Name, infer Options>
    ? Kind extends Kinds
      ? { use: Name } & (unknown extends Options ? Record<string, unknown> : Written<Options>)
      : never
    : never;

type TrainerChoice<Plugins> =
  Choice<Plugins, 'trainer'> extends infer One
    ? One extends { use: string }
      ? Swept<One> & Pick<One, 'use'>
      : never
    : never;

type EmbeddingEntry<Plugins> =
  | (Written<Omit<TrainedEntry, 'trainer' | 'seed'>> & {
      source: string | readonly string[];
      trainer?: TrainerChoice<Plugins>;
      seed?: number | readonly number[];
    })
  | (Written<FileEntry> & { file: string })
  | (Written<MappedEntry> & { from: string });

/** experiment.yaml as an object. Relative paths start from the working folder. */
export interface ExperimentConfig<Plugins = BuiltInPlugin> {
  seed?: number;
  plugins?: readonly string[];
  labels?: Written<ResolvedConfig['labels']>;
  sources?: Record<string, Choice<Plugins, 'source'>>;
  embeddings?: Record<string, EmbeddingEntry<Plugins>>;
  evaluators?: Record<string, Choice<Plugins, 'evaluator'> & { embeddings?: readonly string[] }>;
  normalisers?: Record<
    string,
    Written<Omit<ResolvedConfig['normalisers'][string], 'model' | 'reader'>> & {
      model?: Choice<Plugins, 'normaliser'>;
      reader?: Choice<Plugins, 'reader'>;
    }
  >;
}

/** A config that may name any plugin, whose options are then checked only when it runs. */
export type OpenExperimentConfig = ExperimentConfig<Plugin>;
