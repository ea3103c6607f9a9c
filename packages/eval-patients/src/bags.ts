import type { EventQuery, PatientEvent } from '@medvec/sdk';
import { remember } from '@medvec/sdk/unstable';
import type { PatientSource } from './sides.js';

/** One event for each of its concepts: the one that was known first. */
export type Bag = PatientEvent[];

export interface PatientBags {
  heldOut: boolean;
  /** In order of their first days. */
  bags: Bag[];
}

/** Bounds the memory where records are long. Patients come in a random order, so any first part is a fair sample. */
const mostMentions = 2_000_000;

/** A sample of the source's patients, with the events that `keeps` lets through. */
export async function sampleBags(
  source: PatientSource,
  limits: EventQuery['limits'],
  keeps: (event: PatientEvent) => boolean = () => true,
): Promise<PatientBags[]> {
  const sample: PatientBags[] = [];
  const mentions = [0, 0];
  for await (const { events, heldOut = false } of source.events({ limits })) {
    if (mentions[Number(heldOut)] >= mostMentions) continue;
    const bags = bagsOf(events.filter(keeps));
    for (const bag of bags) mentions[Number(heldOut)] += bag.length;
    sample.push({ heldOut, bags });
  }
  return sample;
}

function bagsOf(events: PatientEvent[]): Bag[] {
  const bags = new Map<number | null, Map<string, PatientEvent>>();
  for (const event of events.sort((a, b) => (a.day ?? 0) - (b.day ?? 0))) {
    const bag = remember(bags, event.bag ?? event.day, () => new Map<string, PatientEvent>());
    const earlier = bag.get(event.concept);
    if (!earlier || (event.knownAt ?? Infinity) < (earlier.knownAt ?? Infinity))
      bag.set(event.concept, event);
  }
  return Array.from(bags.values(), (bag) => [...bag.values()]);
}

/** The embedding's rows for those of the events that have one. */
export function rowsOf(events: readonly PatientEvent[], rowOf: ReadonlyMap<string, number>): number[] {
  const rows: number[] = [];
  for (const { concept } of events) {
    const row = rowOf.get(concept);
    if (row !== undefined) rows.push(row);
  }
  return rows;
}
