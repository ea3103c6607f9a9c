import { millisecondsPerDay } from '@medvec/sdk/unstable';

/** `7 days`, `1 month`, `all`, `encounter`. */
export const intervalPattern = /^(?:([1-9]\d{0,4}) *(day|week|month|year)s?|all|encounter)$/;

export const defaultInterval = '1 month';

interface Length {
  count: number;
  unit: 'day' | 'month';
}

function lengthOf(interval: string): Length | undefined {
  const [, count, unit] = intervalPattern.exec(interval) ?? [];
  if (!unit) return undefined;
  return unit === 'day' || unit === 'week'
    ? { count: Number(count) * (unit === 'week' ? 7 : 1), unit: 'day' }
    : { count: Number(count) * (unit === 'year' ? 12 : 1), unit: 'month' };
}

export function isCalendarInterval(interval: string): boolean {
  return lengthOf(interval) !== undefined;
}

/** One spelling for each interval, so that sites which wrote `1 week` and `7 days` can merge their counts. */
export function plainInterval(interval: string): string {
  const length = lengthOf(interval);
  return length ? `${length.count} ${length.unit}${length.count === 1 ? '' : 's'}` : interval;
}

/** Gives the number of the interval that holds a day. Both count from 1970-01-01. */
export function binning(interval: string): (day: number) => number {
  const length = lengthOf(interval);
  if (!length) return () => 0;
  if (length.unit === 'day') return (day) => Math.floor(day / length.count);
  return (day) => {
    const date = new Date(day * millisecondsPerDay);
    return Math.floor(((date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth()) / length.count);
  };
}
