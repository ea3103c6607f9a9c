import type { EventQuery } from '@medvec/sdk';
import { batchEvents, indexKeys, noDay, remember, type EventBatch } from '@medvec/sdk/unstable';
import type { PatientSource } from './sides.js';

/** A patient's bags, in order of their first days. A bag has one mention of a concept: the one that was known first. */
export interface PatientBags {
  heldOut: boolean;
  /** Bag `i` has the mentions from `offsets[i]` up to `offsets[i + 1]`. */
  offsets: number[];
  /** Places among the sample's keys. */
  concepts: number[];
  days: number[];
  /** The day by which a mention had both happened and been recorded, or `noDay`. */
  known: number[];
}

export interface Sample {
  keys: readonly string[];
  patients: PatientBags[];
}

/** Bounds the memory where records are long. Patients come in a random order, so any first part is a fair sample. */
const mostMentions = 2_000_000;

/** Some of the source's patients, with what was known of them before the day `until`. */
export async function sampleBags(
  source: PatientSource,
  limits: EventQuery['limits'],
  until = Infinity,
): Promise<Sample> {
  const sample: Sample = { keys: [], patients: [] };
  const mentions = [0, 0];
  for await (const batch of source.eventBatches?.({ limits }) ?? batchEvents(source.events({ limits }))) {
    sample.keys = batch.keys;
    const chosen = new Int32Array(batch.keys.length).fill(-1);
    batch.heldOut.forEach((heldOut = false, patient) => {
      if (mentions[Number(heldOut)] >= mostMentions) return;
      const own = withoutMentions(heldOut);
      for (const events of eventsByBag(batch, patient, until)) addBag(own, batch, events, chosen);
      mentions[Number(heldOut)] += own.concepts.length;
      sample.patients.push(own);
    });
  }
  return sample;
}

function withoutMentions(heldOut: boolean): PatientBags {
  return { heldOut, offsets: [0], concepts: [], days: [], known: [] };
}

function eventsByBag({ offsets, days, knownAt, bags }: EventBatch, patient: number, until: number) {
  const byBag = new Map<number, number[]>();
  // What has no day may have come before all else.
  for (const isDated of [false, true]) {
    for (let at = offsets[patient]; at < offsets[patient + 1]; at++) {
      if (isDated === (days[at] !== noDay) && Math.max(days[at], knownAt[at]) < until)
        remember(byBag, bags[at], () => []).push(at);
    }
  }
  return byBag.values();
}

/** @param chosen Room for each concept's event, which is -1 before and after. */
function addBag(
  to: PatientBags,
  { concepts, days, knownAt }: EventBatch,
  events: number[],
  chosen: Int32Array,
) {
  for (const at of events) {
    const earlier = chosen[concepts[at]];
    if (earlier < 0) to.concepts.push(concepts[at]);
    if (earlier < 0 || knownAt[at] < knownAt[earlier]) chosen[concepts[at]] = at;
  }
  for (let mention = to.days.length; mention < to.concepts.length; mention++) {
    const at = chosen[to.concepts[mention]];
    to.days.push(days[at]);
    to.known.push(Math.max(days[at], knownAt[at]));
    chosen[concepts[at]] = -1;
  }
  to.offsets.push(to.concepts.length);
}

/** The same bags, with only what was known before a day. */
export function knownBefore(
  { heldOut, offsets, concepts, days, known }: PatientBags,
  day: number,
): PatientBags {
  const kept = withoutMentions(heldOut);
  for (let bag = 1; bag < offsets.length; bag++) {
    for (let at = offsets[bag - 1]; at < offsets[bag]; at++) {
      if (known[at] >= day) continue;
      kept.concepts.push(concepts[at]);
      kept.days.push(days[at]);
      kept.known.push(known[at]);
    }
    kept.offsets.push(kept.concepts.length);
  }
  return kept;
}

/** For each of the sample's keys, its row in an embedding, or -1. */
export function rowsFor(sample: Sample, keys: readonly string[]): Int32Array {
  const rowOf = indexKeys(keys);
  return Int32Array.from(sample.keys, (key) => rowOf.get(key) ?? -1);
}

/** The rows for those of a bag's concepts that have one. With `before`, only of what was known before that day. */
export function rowsIn(
  { offsets, concepts, known }: PatientBags,
  bag: number,
  rows: Int32Array,
  before = Infinity,
): number[] {
  const own = [];
  for (let at = offsets[bag]; at < offsets[bag + 1]; at++)
    if (rows[concepts[at]] >= 0 && known[at] < before) own.push(rows[concepts[at]]);
  return own;
}

export function rowsByBag(patient: PatientBags, rows: Int32Array): number[][] {
  return patient.offsets.slice(1).map((_, bag) => rowsIn(patient, bag, rows));
}
