import { remember, sumOf } from '@medvec/core';
import type { Contest } from './contests.js';

export interface Sweep {
  name: string;
  /** For each setting that varies, the embeddings that have each of its values. */
  settings: Map<string, Map<string, string[]>>;
}

/** Finds the sweeps by their members' names, such as `svd_dimensions-100_shift-1`. */
export function sweepsAmong(embeddings: string[]): Sweep[] {
  const sweeps = new Map<string, Sweep>();
  for (const embedding of embeddings) {
    const [name, ...parts] = embedding.split(/_([a-z][a-z\d]*)-/i);
    const names = parts.filter((_, at) => at % 2 === 0);
    const { settings } = remember(sweeps, JSON.stringify([name, names]), (): Sweep => ({
      name,
      settings: new Map(),
    }));
    names.forEach((setting, at) => {
      const values = remember(settings, setting, () => new Map<string, string[]>());
      remember(values, parts[2 * at + 1], () => []).push(embedding);
    });
  }
  return [...sweeps.values()]
    .map(({ name, settings }) => ({
      name,
      settings: new Map([...settings].filter(([, values]) => values.size > 1)),
    }))
    .filter(({ settings }) => settings.size > 0);
}

/** Each value's mean score over the other settings. A part of a sweep would confound them, so it gives none. */
export function meansOf(values: Map<string, string[]>, { scores }: Contest): number[] | undefined {
  const scoreOf = new Map(scores.map(({ subject, value }) => [subject, value]));
  const means = [...values.values()].map(
    (members) => sumOf(members.map((name) => scoreOf.get(name) ?? NaN)) / members.length,
  );
  return means.some(Number.isNaN) ? undefined : means;
}
