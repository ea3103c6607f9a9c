import { canonicalForm, plainForm } from '@medvec/sdk/unstable';
import type { ModelServices } from '../services.js';
import type { Labelled, TrainingSet } from './training-set.js';

/** From a name to the one concept that has it. A name that several have, or that an example gives to another, is `shared`. */
export type ExactNames = Map<string, number>;

const shared = -1;

export async function exactNamesOf(
  { names, examples }: TrainingSet,
  services: ModelServices,
): Promise<ExactNames> {
  const exact: ExactNames = new Map();
  const claim = (key: string, { concept }: Labelled) =>
    exact.set(key, (exact.get(key) ?? concept) === concept ? concept : shared);
  const keys: string[] = [];
  await services.each('Listing the names', names, (row, at) =>
    claim((keys[at] = canonicalForm(row.phrase)), row),
  );
  // Names that differ only in punctuation, accents or numerals still count where they are typed as they stand.
  names.forEach((row, at) => exact.get(keys[at]) === shared && claim(literalKey(row.phrase), row));
  await services.each(undefined, examples, (row, at) => {
    if (row.phrase === examples[at - 1]?.phrase && row.concept === examples[at - 1].concept) return;
    for (const key of [canonicalForm(row.phrase), literalKey(row.phrase)])
      if (exact.has(key)) claim(key, row);
  });
  for (const [key, concept] of exact) if (concept === shared && key.startsWith('=')) exact.delete(key);
  return exact;
}

export function conceptNamed(exact: ExactNames, phrase: string): number | undefined {
  const concept = exact.get(canonicalForm(phrase));
  return concept === shared ? exact.get(literalKey(phrase)) : concept;
}

function literalKey(phrase: string): string {
  return `=${plainForm(phrase)}`;
}
