import { InputError, type OptionPath } from './errors.js';
import { listOf } from './option-types.js';
import type { PatientEvent } from './source.js';

export const millisecondsPerDay = 86_400_000;

/** Days from 1970-01-01, if the text is a day of the calendar written as 2010-01-31. */
export function fromIsoDay(date: string): number | undefined {
  const time = /^\d{4}-\d\d-\d\d$/.test(date) ? Date.parse(date) : NaN;
  return Number.isNaN(time) || isoDay(time / millisecondsPerDay) !== date
    ? undefined
    : time / millisecondsPerDay;
}

export function isoDay(day: number): string {
  return new Date(day * millisecondsPerDay).toISOString().slice(0, 10);
}

/** As `fromIsoDay`, with an error that names the option. */
export function requireDay(date: string, option?: OptionPath): number {
  const day = fromIsoDay(date);
  if (day !== undefined) return day;
  throw new InputError(`"${date}" is not a day of the calendar, written as 2010-01-31.`, { option });
}

/** Moves a day forwards or, with a `sign` of -1, back. */
export type Span = (day: number, sign: 1 | -1) => number;

/** Reads `30 days`, `2 weeks`, `6 months` or `1 year`. A month back from 31 March is the end of February. */
export function readSpan(text: string, option?: OptionPath): Span {
  const [, count, unit] = /^(\d{1,5}) *(day|week|month|year)s?$/i.exec(text.trim().toLowerCase()) ?? [];
  if (!unit) {
    throw new InputError(`"${text}" is no length of time. Write it as "30 days", "6 months" or "1 year".`, {
      option,
    });
  }
  const length = Number(count) * { day: 1, week: 7, month: 1, year: 12 }[unit]!;
  if (unit === 'day' || unit === 'week') return (day, sign) => day + sign * length;
  return (day, sign) => {
    const date = new Date(day * millisecondsPerDay);
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + sign * length];
    return (
      Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0)) / millisecondsPerDay
    );
  };
}

/**
 * Whether the event had happened, and was on record, before that day. With a `time`, in seconds after midnight, so
 * is an event of the day itself that is known to have been on record by then.
 */
export function isKnownBefore(
  { day, knownAt, knownTime = Infinity }: PatientEvent,
  before: number,
  time?: number,
): boolean {
  if (day === null || knownAt === null) return false;
  if (day < before && knownAt < before) return true;
  return time !== undefined && day <= before && knownAt === before && knownTime <= time;
}

/** Both count back from the index date. */
export interface HistoryWindow {
  /** Nothing older is used, as in `365 days`. Each of a list is a window of its own. */
  lookBack?: string | string[];
  /** Nothing newer is used, as in `30 days`. */
  gap?: string;
}

/** An event counts if it happened on `first` or later, and `isKnownBefore` the rest. */
export interface DayWindow {
  first: number;
  before: number;
  time?: number;
}

/** Gives, for each look-back, the events that a prediction made on the index day, at that time, may use. */
export function historiesWithin(window: HistoryWindow) {
  const windowsAt = windowsWithin(window);
  return (events: readonly PatientEvent[], indexDay: number, indexTime?: number): PatientEvent[][] => {
    requireDates(events, 'An index date');
    return windowsAt(indexDay, indexTime).map(({ first, before, time }) =>
      events.filter((event) => event.day! >= first && isKnownBefore(event, before, time)),
    );
  };
}

/** Gives the days of each look-back. */
export function windowsWithin({ lookBack, gap }: HistoryWindow) {
  const spans = listOf(lookBack).map((text) => readSpan(text, ['lookBack']));
  const starts: Span[] = spans.length > 0 ? spans : [() => -Infinity];
  const end = readSpan(gap ?? '0 days', ['gap']);
  if (starts.some((start) => start(0, -1) >= end(0, -1))) {
    throw new InputError('The look-back must be longer than the gap: both count back from the index date.', {
      option: ['lookBack'],
    });
  }
  return (indexDay: number, time?: number): DayWindow[] =>
    starts.map((start) => ({ first: start(indexDay, -1), before: end(indexDay, -1), time }));
}

export function requireDates(events: readonly PatientEvent[], what: string): void {
  const undated = events.find(({ day }) => day === null);
  if (!undated) return;
  throw new InputError(
    `${what} needs the day of every event, but the table that holds ${undated.concept} has no "date". ` +
      'Give it one, or leave the table out.',
  );
}
