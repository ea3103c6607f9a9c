import { Gate } from '@medvec/sdk';
import { once, remember } from '@medvec/sdk/unstable';
import type { PhraseRecord, PhraseTable } from './phrase-table.js';

/**
 * Gives what a concept may be called in results: the terminology's name, or else a name or an id that enough patients
 * have. Any column of labelled phrases may hold what identifies someone.
 * @param conceptsIn The concepts of a cell, which may list several.
 */
export function publicNames(
  terminology: PhraseTable,
  labelled: PhraseTable[],
  conceptsIn: (cell: string) => string[],
): (concept: string) => string | undefined {
  const gate = new Gate();
  const published = once(() => {
    const terms = terminology.records.length > 0 ? [] : terminology.terms;
    return new Map(terms.toReversed().map(({ concept, name }) => [concept, name]));
  });
  const recordsOf = once(() => {
    const byConcept = new Map<string, PhraseRecord[]>();
    for (const record of [terminology, ...labelled].flatMap(({ records }) => records))
      for (const concept of conceptsIn(record.concept)) remember(byConcept, concept, () => []).push(record);
    return byConcept;
  });
  return (concept) => {
    if (published().has(concept)) return published().get(concept);
    const records = recordsOf().get(concept) ?? [];
    const patientsOf = new Map<string, Set<string>>();
    for (const { name, patient, concept: cell } of records)
      if (name && cell === concept) remember(patientsOf, name, () => new Set()).add(patient);
    const name = gate.commonest([...patientsOf].map(([text, { size }]) => [text, size]));
    return name ?? (gate.passes(new Set(records.map(({ patient }) => patient)).size) ? concept : undefined);
  };
}
