import type { GemChoice } from '@medvec/core';
import type { Surroundings } from './graph/stage.js';
import { labelsFor } from './stages/labels.js';
import type { SharedSource } from './stages/source.js';

export interface NamedGemChoice extends GemChoice {
  /** The name of each of `targets`, where the labels have it. */
  labels: (string | null)[];
}

export async function namedGemChoices(source: SharedSource, graph: Surroundings): Promise<NamedGemChoice[]> {
  const choices = (await source.gemChoices?.()) ?? [];
  if (choices.length === 0) return [];
  const [own, given] = [
    await source.labels(),
    await labelsFor(
      graph,
      choices.flatMap(({ targets }) => targets),
    ),
  ];
  return choices.map((choice) => ({
    ...choice,
    labels: choice.targets.map((key) => given.get(key) ?? own.get(key) ?? null),
  }));
}
