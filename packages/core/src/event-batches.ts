import { remember } from './once.js';
import type { PatientEvent, PatientEvents } from './source.js';

/** Stands for null among days in a typed array. It comes after every day. */
export const noDay = 2 ** 31 - 1;

/** The events of some whole patients, a typed array for each member of `PatientEvent`. */
export interface EventBatch {
  /** One list for all of a source's batches. It may grow from one to the next. */
  keys: readonly string[];
  patients: string[];
  heldOut: (boolean | undefined)[];
  /** Patient `i` has the events from `offsets[i]` up to `offsets[i + 1]`, in order of day. */
  offsets: Uint32Array;
  /** Positions in `keys`. */
  concepts: Uint32Array;
  days: Int32Array;
  knownAt: Int32Array;
  /** Left out, no event has a time. */
  knownTimes?: Int32Array;
  bags: Int32Array;
}

const eventsPerBatch = 1 << 16;

/** One patient's events, as objects. */
export function eventsAt(batch: EventBatch, patient: number): PatientEvent[] {
  const { keys, offsets, concepts, days, knownAt, knownTimes, bags } = batch;
  const events: PatientEvent[] = [];
  for (let at = offsets[patient]; at < offsets[patient + 1]; at++) {
    events.push({
      concept: keys[concepts[at]],
      day: days[at] === noDay ? null : days[at],
      knownAt: knownAt[at] === noDay ? null : knownAt[at],
      bag: bags[at],
    });
    if (knownTimes && knownTimes[at] !== noDay) events[events.length - 1].knownTime = knownTimes[at];
  }
  return events;
}

/** The batches of a source that gives its events only as objects. */
export async function* batchEvents(
  all: AsyncIterable<PatientEvents> | Iterable<PatientEvents>,
): AsyncGenerator<EventBatch> {
  const keys: string[] = [];
  const places = new Map<string, number>();
  const dayOf = ({ day }: PatientEvent) => day ?? noDay;
  const batchOf = (some: PatientEvents[]): EventBatch => {
    const events = some.flatMap(({ events }) => events.toSorted((a, b) => dayOf(a) - dayOf(b)));
    let end = 0;
    return {
      keys,
      patients: some.map(({ patient }) => patient),
      heldOut: some.map(({ heldOut }) => heldOut),
      offsets: Uint32Array.from([0, ...some.map(({ events }) => (end += events.length))]),
      concepts: Uint32Array.from(events, ({ concept }) =>
        remember(places, concept, () => keys.push(concept) - 1),
      ),
      days: Int32Array.from(events, dayOf),
      knownAt: Int32Array.from(events, ({ knownAt }) => knownAt ?? noDay),
      knownTimes: Int32Array.from(events, ({ knownTime }) => knownTime ?? noDay),
      bags: Int32Array.from(events, (event) => event.bag ?? dayOf(event)),
    };
  };
  let [waiting, size] = [[] as PatientEvents[], 0];
  for await (const one of all) {
    waiting.push(one);
    if ((size += 1 + one.events.length) < eventsPerBatch) continue;
    yield batchOf(waiting);
    [waiting, size] = [[], 0];
  }
  if (waiting.length > 0) yield batchOf(waiting);
}
