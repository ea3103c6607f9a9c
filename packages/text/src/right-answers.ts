import { remember, type Example } from '@medvec/core';
import { plainForm } from './phrases.js';

export function answersOf({ concept, alternatives = [] }: Example): string[] {
  return [concept, ...alternatives];
}

/** For each row, the concepts that any row gives its phrase. */
export function rightAnswersOf(test: readonly Example[]): Set<string>[] {
  const ofPhrase = new Map<string, Set<string>>();
  return test.map((row) => {
    const right = remember(ofPhrase, plainForm(row.phrase), () => new Set<string>());
    for (const concept of answersOf(row)) right.add(concept);
    return right;
  });
}
