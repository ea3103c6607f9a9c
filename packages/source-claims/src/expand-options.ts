import { plainInterval } from './interval.js';
import type { ClaimsOptions } from './options.js';

/** Makes `interval` say what the bags really are, since released counts are merged by it. */
export function expandOptions(options: ClaimsOptions): ClaimsOptions {
  const tables = options.tables!;
  const interval = tables.some(({ bag }) => bag)
    ? 'encounter'
    : tables.some(({ date }) => date)
      ? plainInterval(options.interval)
      : 'all';
  return { ...options, interval };
}
