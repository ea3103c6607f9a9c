import { countOf, formatCount, formatShare, historiesWithin, InputError, message, total } from '@medvec/core';
import type { HistoryWindow, Log, PatientEvent, PatientEvents } from '@medvec/core';

/** A patient's events, or those that may be used on one of their index dates. */
export interface History extends PatientEvents {
  indexDay?: number;
  /** The part of `events` within each look-back. */
  windows?: PatientEvent[][];
}

/** Every patient's history, as often as asked. */
export type Histories = () => AsyncIterable<History> | Iterable<History>;

/** Days from 1970-01-01: one for all, or each patient's own. */
export type IndexDays = number | ReadonlyMap<string, readonly number[]>;

export type Side = 'training' | 'held-out';

/** Undefined for someone whom the source lacks. */
export function sideOf({ heldOut }: History): Side | undefined {
  return heldOut === undefined ? undefined : heldOut ? 'held-out' : 'training';
}

/** A history for each patient and index date, of what was on record by then. A patient with none keeps no event. */
export function knownBefore(
  histories: Histories,
  index: IndexDays,
  window: HistoryWindow,
  log: Log,
): Histories {
  const cut = historiesWithin(window);
  return async function* () {
    const absent = new Map(typeof index === 'number' ? [] : index);
    const unindexed = { count: 0, example: '' };
    let neverKnown = 0;
    for await (const { patient, heldOut, events } of histories()) {
      const days = typeof index === 'number' ? [index] : index.get(patient);
      absent.delete(patient);
      if (!days) {
        Object.assign(unindexed, { count: unindexed.count + 1, example: patient });
        yield { patient, heldOut, events: [] };
        continue;
      }
      for (const indexDay of days) {
        const windows = cut(events, indexDay);
        const longest = windows.reduce((a, b) => (b.length > a.length ? b : a));
        yield { patient, heldOut, indexDay, windows, events: longest };
      }
      const last = days.reduce((a, b) => Math.max(a, b));
      neverKnown += events.filter(({ day, knownAt }) => day! < last && knownAt === null).length;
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
    for (const [patient, days] of absent)
      for (const indexDay of days) yield { patient, indexDay, events: [] };
  };
}

/** The rows of the distinct concepts that have a vector, in ascending order. */
export function rowsOf(events: readonly PatientEvent[], rowOf: ReadonlyMap<string, number>): number[] {
  const rows = new Set(events.map(({ concept }) => rowOf.get(concept)));
  return [...rows].filter((row) => row !== undefined).sort((a, b) => a - b);
}

/** Finds the rows of each patient's concepts, and keeps count of those that have none. */
export class Coverage {
  /** One for each patient and index date. */
  patients = 0;
  /** Those none of whose concepts has a vector. */
  empty = 0;
  private concepts = 0;
  private known = 0;
  private readonly unknown = new Set<string>();

  constructor(private readonly rowOf: ReadonlyMap<string, number>) {}

  add(events: PatientEvent[]): { rows: number[]; concepts: number } {
    const concepts = new Set(events.map(({ concept }) => concept));
    const rows = rowsOf(events, this.rowOf);
    for (const concept of this.known === 0 ? concepts : [])
      if (this.unknown.size < 3) this.unknown.add(concept);
    this.patients++;
    this.empty += Number(rows.length === 0);
    this.concepts += concepts.size;
    this.known += rows.length;
    return { rows, concepts: concepts.size };
  }

  /** Says how much the vectors covered. Nothing at all is an error. */
  conclude(log: Log, noun = 'patient'): void {
    if (this.concepts === 0) return log.warn('No patient has an event to use.');
    if (this.known === 0) {
      throw new InputError(
        `0 of the patients' ${formatCount(this.concepts)} concepts matched the vectors. They look like ` +
          `${[...this.unknown].join(', ')}, and the vectors' keys like ${[...this.rowOf.keys()].slice(0, 3).join(', ')}.`,
      );
    }
    log.info(
      `${formatShare(this.known / this.concepts)} of the concepts of ${countOf(this.patients, noun)} have a vector.` +
        (this.empty > 0 ? ` Those with none: ${formatCount(this.empty)}.` : ''),
    );
  }
}
