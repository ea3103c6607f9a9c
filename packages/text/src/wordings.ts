import { compareText, remember, type NormaliserData, type Wordings } from '@medvec/core';

/** Sorted, so that the order of the user's rows changes nothing but which name is shown. */
export function wordingsOf({
  terminology,
  examples,
}: Pick<NormaliserData, 'terminology' | 'examples'>): Wordings {
  const wordings: Wordings = new Map();
  const of = (concept: string) => remember(wordings, concept, () => ({ names: [], examples: [] }));
  for (const { concept, name } of terminology) of(concept).names.push(name);
  for (const { concept, phrase } of examples.toSorted((a, b) => compareText(a.phrase, b.phrase))) {
    const own = of(concept).examples;
    if (own.at(-1)?.[0] === phrase) own.at(-1)![1]++;
    else own.push([phrase, 1]);
  }
  for (const own of wordings.values()) {
    if (own.names.length > 1) own.names = [...new Set([own.names[0], ...own.names.sort()])];
  }
  return new Map([...wordings].sort(([a], [b]) => compareText(a, b)));
}
