import { indexKeys, noDay, type EventBatch } from '@medvec/core';
import type { Companions } from './related-concepts.js';

/**
 * Counts, in one pass over the patients, who has each concept in a bag with each of `asked`, and which came first.
 * It sees what training sees: no held-out patient, and nothing that was known on or after `until`.
 */
export async function countCompanions(
  batches: AsyncIterable<EventBatch>,
  { keys, asked, until }: { keys: readonly string[]; asked: readonly number[]; until?: number },
): Promise<{ patients: Float64Array; companions: Companions[] }> {
  const counter = new CompanionCounter(keys, asked, until);
  for await (const batch of batches) counter.add(batch);
  return { patients: counter.patients, companions: asked.map((id) => counter.companions.get(id)!) };
}

class CompanionCounter {
  readonly patients: Float64Array;
  readonly companions = new Map<number, Required<Companions>>();
  private readonly idOf: Map<string, number>;
  private readonly isAsked: Uint8Array;
  /** For each of the batches' keys, its place among `keys`, or -1. */
  private readonly ids: number[] = [];
  /** The day on which the present patient first had each concept. */
  private readonly firstDays: Int32Array;
  /** The last visit of a patient's events that met each concept, so that none is counted twice in one. */
  private readonly lastVisits: Float64Array;
  private visit = 0;

  constructor(
    keys: readonly string[],
    asked: readonly number[],
    private readonly until: number | undefined,
  ) {
    this.idOf = indexKeys(keys);
    this.patients = new Float64Array(keys.length);
    this.firstDays = new Int32Array(keys.length);
    this.lastVisits = new Float64Array(keys.length);
    this.isAsked = new Uint8Array(keys.length);
    for (const id of asked) {
      const [both, before, after, dated] = Array.from({ length: 4 }, () => new Uint32Array(keys.length));
      this.companions.set(id, { both, order: { before, after, dated } });
      this.isAsked[id] = 1;
    }
  }

  add(batch: EventBatch): void {
    const { ids, until } = this;
    while (ids.length < batch.keys.length) ids.push(this.idOf.get(batch.keys[ids.length]) ?? -1);
    const { offsets, concepts, knownAt, heldOut } = batch;
    const seen = new Int32Array(offsets[offsets.length - 1]);
    for (let at = offsets[0]; at < seen.length; at++)
      seen[at] = until === undefined || knownAt[at] < until ? ids[concepts[at]] : -1;
    for (let patient = 0; patient < offsets.length - 1; patient++) {
      if (heldOut[patient]) continue;
      const [start, end] = [offsets[patient], offsets[patient + 1]];
      for (const id of this.notePatient(seen, batch.days, start, end))
        this.notePairs(id, seen, batch.bags, start, end);
    }
  }

  /** Gives those of the patient's concepts that were asked about. */
  private notePatient(seen: Int32Array, days: Int32Array, start: number, end: number): number[] {
    const { lastVisits, firstDays, patients, isAsked } = this;
    const visit = ++this.visit;
    const asked = [];
    for (let at = start; at < end; at++) {
      const id = seen[at];
      if (id < 0) continue;
      if (lastVisits[id] === visit) {
        firstDays[id] = Math.min(firstDays[id], days[at]);
        continue;
      }
      lastVisits[id] = visit;
      firstDays[id] = days[at];
      patients[id]++;
      if (isAsked[id]) asked.push(id);
    }
    return asked;
  }

  private notePairs(concept: number, seen: Int32Array, bags: Int32Array, start: number, end: number): void {
    const { lastVisits, firstDays } = this;
    const { both, order } = this.companions.get(concept)!;
    const visit = ++this.visit;
    const shared = new Set<number>();
    for (let at = start; at < end; at++) if (seen[at] === concept) shared.add(bags[at]);
    for (let at = start; at < end; at++) {
      const id = seen[at];
      if (id < 0 || id === concept || lastVisits[id] === visit || !shared.has(bags[at])) continue;
      lastVisits[id] = visit;
      both[id]++;
      if (firstDays[id] === noDay || firstDays[concept] === noDay) continue;
      order.dated[id]++;
      if (firstDays[id] < firstDays[concept]) order.before[id]++;
      else if (firstDays[id] > firstDays[concept]) order.after[id]++;
    }
  }
}
