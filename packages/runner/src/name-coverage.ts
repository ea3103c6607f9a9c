import { systemOf } from '@medvec/codes';
import { remember } from '@medvec/core';
import { codeBookSources } from '@medvec/ontologies';
import type { Surroundings } from './graph/stage.js';
import { labelsFor } from './stages/labels.js';
import type { SharedSource } from './stages/source.js';

export interface NameCoverage {
  system: string;
  /** Its concepts that pass `minPatients`, and how many of them no table of labels has. */
  concepts: number;
  lacking: number;
  /** The commonest of those. */
  examples: string[];
  /** For a known system with no names at all: the official file that has them. */
  publishedIn?: string;
}

export async function nameCoverage(source: SharedSource, graph: Surroundings): Promise<NameCoverage[]> {
  const keys = await source.keys();
  const plain = (key: string) => (codeBookSources.has(systemOf(key)) ? key.split('/')[0] : key);
  const [own, given] = [await source.labels(), await labelsFor(graph, [...keys, ...keys.map(plain)])];
  const isNamed = (key: string) => own.has(key) || given.has(key);
  const bySystem = new Map<string, string[]>();
  for (const key of keys) remember(bySystem, systemOf(key), () => []).push(key);

  return [...bySystem].flatMap(([system, codes]) => {
    const lacking = codes.filter((key) => !isNamed(key) && !isNamed(plain(key)));
    const hasNone = lacking.length === codes.length;
    const publishedIn = hasNone ? codeBookSources.get(system) : undefined;
    // Words, and a system of the user's own, may be their own names.
    if (hasNone && !publishedIn) return [];
    return {
      system,
      concepts: codes.length,
      lacking: lacking.length,
      examples: lacking.slice(0, 3),
      publishedIn,
    };
  });
}
