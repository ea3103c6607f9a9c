import type { FileOf } from './options.js';

export type MapFile = FileOf<'map'>;
export type Link = readonly [from: string, to: string];

/** What a GEM made of a code: its only target, one of several, their ancestor, or the code as it was. */
export type GemReading = 'only' | 'chosen' | 'ancestor' | 'kept';

export interface ConceptMap {
  links: Link[];
  /** The names that the file gives its targets. */
  names?: Map<string, string>;
  /** For each code that a GEM has a target for. */
  readings?: Map<string, GemReading>;
}
