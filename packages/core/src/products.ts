import type { Evaluator } from './evaluator.js';
import type { Normaliser } from './normaliser.js';
import type { Reader } from './reader.js';
import type { ConceptSource } from './source.js';
import type { Trainer } from './trainer.js';

/** What each kind of plugin creates. */
export interface Products {
  source: ConceptSource;
  trainer: Trainer;
  evaluator: Evaluator;
  normaliser: Normaliser;
  reader: Reader;
}

export type PluginKind = keyof Products;

export const pluginKinds: readonly PluginKind[] = ['source', 'trainer', 'evaluator', 'normaliser', 'reader'];

/** A plugin as the config names it: `use`, and its options beside it. */
export interface PluginChoice {
  use: string;
  [option: string]: unknown;
}
