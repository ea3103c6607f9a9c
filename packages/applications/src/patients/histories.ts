import { countOf, formatCount, formatShare, InputError, type Log, type PatientEvents } from '@medvec/core';

/** Every patient's events, as often as asked. */
export type Histories = () => AsyncIterable<PatientEvents> | Iterable<PatientEvents>;

/** Days from 1970-01-01: one for all, or one a patient. */
export type IndexDays = number | ReadonlyMap<string, number>;

const millisecondsPerDay = 86_400_000;

export function dayOf(date: string): number {
  const time = /^\d{4}-\d\d-\d\d$/.test(date) ? Date.parse(date) : NaN;
  if (Number.isNaN(time) || !new Date(time).toISOString().startsWith(date)) {
    throw new InputError(`The index date "${date}" is not a day of the calendar, written as 2010-01-31.`);
  }
  return time / millisecondsPerDay;
}

/** Only the events that had happened, and were on record, before the index date. A patient with none keeps none. */
export function knownBefore(histories: Histories, index: IndexDays, log: Log): Histories {
  return async function* () {
    const absent = new Set(typeof index === 'number' ? [] : index.keys());
    const unindexed = { count: 0, example: '' };
    let neverKnown = 0;
    for await (const { patient, events } of histories()) {
      requireDates(events, 'An index date');
      const indexDay = typeof index === 'number' ? index : index.get(patient);
      if (indexDay === undefined) Object.assign(unindexed, { count: unindexed.count + 1, example: patient });
      absent.delete(patient);
      const isEarlier = (day: number | null) => day !== null && indexDay !== undefined && day < indexDay;
      neverKnown += events.filter(({ day, knownAt }) => isEarlier(day) && knownAt === null).length;
      yield { patient, events: events.filter(({ day, knownAt }) => isEarlier(day) && isEarlier(knownAt)) };
    }

    if (typeof index !== 'number' && absent.size === index.size) {
      throw new InputError(
        `0 of ${countOf(index.size, 'patient')} with an index date matched the source. ` +
          `Their ids look like "${[...absent][0]}", and the source's like "${unindexed.example}".`,
      );
    }
    if (neverKnown > 0) log.warn(`Left out ${countOf(neverKnown, 'event')} with an empty "knownAt".`);
    if (unindexed.count > 0)
      log.warn(`Used no events of ${countOf(unindexed.count, 'patient')} with no index date.`);
    if (absent.size > 0) log.warn(`The source lacks ${countOf(absent.size, 'patient')} with an index date.`);
    for (const patient of absent) yield { patient, events: [] };
  };
}

export function requireDates(events: PatientEvents['events'], what: string): void {
  const undated = events.find(({ day }) => day === null);
  if (!undated) return;
  throw new InputError(
    `${what} needs the day of every event, but the table that holds ${undated.concept} has no "date". ` +
      'Give it one, or leave the table out.',
  );
}

/** Finds the rows of each patient's concepts, and keeps count of those that have none. */
export class Coverage {
  patients = 0;
  /** Patients none of whose concepts has a vector. */
  empty = 0;
  private concepts = 0;
  private known = 0;
  private readonly unknown = new Set<string>();

  constructor(private readonly rowOf: ReadonlyMap<string, number>) {}

  /** The rows of the distinct concepts that have a vector, in ascending order, and how many concepts there are. */
  add(events: PatientEvents['events']): { rows: number[]; concepts: number } {
    const concepts = new Set(events.map(({ concept }) => concept));
    const rows: number[] = [];
    for (const concept of concepts) {
      const row = this.rowOf.get(concept);
      if (row !== undefined) rows.push(row);
      else if (this.unknown.size < 3) this.unknown.add(concept);
    }
    this.patients++;
    this.empty += Number(rows.length === 0);
    this.concepts += concepts.size;
    this.known += rows.length;
    return { rows: rows.sort((a, b) => a - b), concepts: concepts.size };
  }

  /** Says how much the vectors covered. Nothing at all is an error. */
  conclude(log: Log): void {
    if (this.concepts === 0) return log.warn('No patient has an event to use.');
    if (this.known === 0) {
      throw new InputError(
        `0 of the patients' ${formatCount(this.concepts)} concepts matched the vectors. They look like ` +
          `${[...this.unknown].join(', ')}, and the vectors' keys like ${[...this.rowOf.keys()].slice(0, 3).join(', ')}.`,
      );
    }
    log.info(
      `${formatShare(this.known / this.concepts)} of the concepts of ${countOf(this.patients, 'patient')} have a vector.` +
        (this.empty > 0 ? ` Patients with none: ${formatCount(this.empty)}.` : ''),
    );
  }
}
