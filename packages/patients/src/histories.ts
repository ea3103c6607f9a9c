import {
  countOf,
  eventsAt,
  InputError,
  isKnownBefore,
  message,
  noDay,
  requireDates,
  total,
  windowsWithin,
} from '@medvec/core';
import type { DayWindow, EventBatch, HistoryWindow, Log, PatientEvent } from '@medvec/core';

/** A patient's events, or those that may be used on one of their index dates. */
export interface History {
  patient: string;
  /** Undefined for someone whom the source lacks. */
  heldOut?: boolean;
  /** Where the patient's events lie. Left out, none is used. */
  events?: { batch: EventBatch; from: number; to: number };
  indexDay?: number;
  /** The days that count for each look-back. Left out, all do. */
  windows?: DayWindow[];
}

/** Every patient's history, some at a time and as often as asked. They last until the next are asked for. */
export type Histories = () => AsyncIterable<History[]>;

export type EventBatches = () => AsyncIterable<EventBatch>;

/** Days from 1970-01-01, and the seconds after midnight where they are given. */
export interface IndexDate {
  day: number;
  time?: number;
}

/** One day for all, or each patient's own. */
export type IndexDays = number | ReadonlyMap<string, readonly IndexDate[]>;

export type Side = 'training' | 'held-out';

export function sideOf({ heldOut }: History): Side | undefined {
  return heldOut === undefined ? undefined : heldOut ? 'held-out' : 'training';
}

export function longestWindow({ windows }: History): DayWindow | undefined {
  return windows?.reduce((a, b) => (b.first < a.first ? b : a));
}

function historyAt(batch: EventBatch, place: number): Required<Pick<History, 'events'>> & History {
  const events = { batch, from: batch.offsets[place], to: batch.offsets[place + 1] };
  return { patient: batch.patients[place], heldOut: batch.heldOut[place], events };
}

export function wholeHistories(batches: EventBatches): Histories {
  return async function* () {
    for await (const batch of batches()) yield batch.patients.map((_, place) => historyAt(batch, place));
  };
}

/** A history for each patient and index date, of what was on record by then. A patient with none keeps no event. */
export function knownBefore(
  batches: EventBatches,
  index: IndexDays,
  window: HistoryWindow,
  log: Log,
): Histories {
  const windowsAt = windowsWithin(window);
  return async function* () {
    const absent = new Map(typeof index === 'number' ? [] : index);
    const unindexed = { count: 0, example: '' };
    let neverKnown = 0;
    for await (const batch of batches()) {
      yield batch.patients.flatMap((patient, place): History[] => {
        const { heldOut, events } = historyAt(batch, place);
        const dates: readonly IndexDate[] | undefined =
          typeof index === 'number' ? [{ day: index }] : index.get(patient);
        absent.delete(patient);
        if (!dates) {
          Object.assign(unindexed, { count: unindexed.count + 1, example: patient });
          return [{ patient, heldOut }];
        }
        requireDays(events, 'An index date');
        const last = dates.reduce((latest, { day }) => Math.max(latest, day), -Infinity);
        for (let at = events.from; at < events.to && batch.days[at] < last; at++)
          if (batch.knownAt[at] === noDay) neverKnown++;
        return dates.map(({ day, time }) => ({
          patient,
          heldOut,
          events,
          indexDay: day,
          windows: windowsAt(day, time),
        }));
      });
    }

    if (typeof index !== 'number' && absent.size === index.size) {
      throw new InputError(
        `0 of ${countOf(index.size, 'patient')} with an index date matched the source. ` +
          `Their ids look like "${[...absent.keys()][0]}", and the source's like "${unindexed.example}".`,
      );
    }
    if (neverKnown > 0) log.warn(message`Left out ${total(neverKnown, 'event')} with an empty "knownAt".`);
    if (unindexed.count > 0)
      log.warn(message`Used no events of ${total(unindexed.count, 'patient')} with no index date.`);
    if (absent.size > 0)
      log.warn(message`The source lacks ${total(absent.size, 'patient')} with an index date.`);
    yield [...absent].flatMap(([patient, dates]) => dates.map(({ day }) => ({ patient, indexDay: day })));
  };
}

/** As `requireDates`. Undated events come last. */
export function requireDays({ batch, from, to }: NonNullable<History['events']>, what: string): void {
  if (to > from && batch.days[to - 1] === noDay)
    requireDates(eventsAt(batch, batch.offsets.lastIndexOf(from)), what);
}

const asked: PatientEvent = { concept: '', day: null, knownAt: null, knownTime: undefined };

/** Whether one of a batch's events counts in a window. */
export function isWithin(
  { days, knownAt, knownTimes }: EventBatch,
  at: number,
  { first, before, time }: DayWindow,
): boolean {
  // `noDay` serves as well as null here, since it comes after every day and time.
  asked.day = days[at];
  asked.knownAt = knownAt[at];
  asked.knownTime = knownTimes?.[at];
  return days[at] >= first && isKnownBefore(asked, before, time);
}
