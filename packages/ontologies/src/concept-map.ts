import type { FileOf } from './options.js';

export type MapFile = FileOf<'map'>;
export type Link = readonly [from: string, to: string];

export interface ConceptMap {
  links: Link[];
  /** The names that the file gives its targets. */
  names?: Map<string, string>;
}
