import type { Corpus, EventQuery, PatientEvent, PatientEvents, Random, Services } from '@medvec/sdk';
import { documentsOf, type Ledger } from './written-corpus.js';

/** Each patient's events, held out or not. A note is a bag, and is known on its day. */
export async function* noteEvents(
  written: Corpus,
  keyOf: (term: string) => string | undefined,
  { patients, days }: Ledger,
  query: EventQuery,
  { random, signal }: Pick<Services, 'random' | 'signal'>,
): AsyncGenerator<PatientEvents> {
  const keys = written.vocabulary.keys.map(keyOf);
  const chosen = choosePatients(patients, query, random('sample'));
  for await (const block of documentsOf(written, signal)) {
    const found = new Map<number, PatientEvent[]>();
    for (const { terms, patient, document } of block) {
      if (!chosen.has(patient)) continue;
      const day = days[document];
      for (const concept of new Set(Array.from(terms, (term) => keys[term]))) {
        if (concept === undefined) continue;
        if (!found.has(patient)) found.set(patient, []);
        found.get(patient)!.push({ concept, day, knownAt: day, bag: document });
      }
    }
    for (const [patient, events] of found) yield { ...patients[patient], events };
  }
}

function choosePatients(
  patients: Ledger['patients'],
  { patients: wanted, limits }: EventQuery,
  random: Random,
): Set<number> {
  const places = [...patients.keys()].filter((place) => wanted?.has(patients[place].patient) ?? true);
  if (limits) random.shuffle(places);
  const room = [limits?.training ?? Infinity, limits?.heldOut ?? Infinity];
  return new Set(places.filter((place) => room[Number(patients[place].heldOut)]-- > 0));
}
