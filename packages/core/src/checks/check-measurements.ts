import type { Measurement } from '../evaluator.js';
import { isRecord } from '../objects.js';

/** Refuses what an evaluator should never give back. */
export function checkMeasurements(given: unknown): Measurement[] {
  if (!Array.isArray(given) || !given.every((item) => isRecord(item) && typeof item.metric === 'string')) {
    throw new Error('"evaluate" must return a list of { metric, value, n }.');
  }
  const measurements = given as Measurement[];
  for (const { metric, meaning = '', task = '', value, n, sd = 0, queries } of measurements) {
    const fault = (what: string) => new Error(`It gave ${what} for "${metric}".`);
    if (!Number.isFinite(value)) throw fault(`the value ${value}`);
    if (typeof meaning !== 'string' || typeof task !== 'string')
      throw fault('a meaning or a task that is not text');
    if (!Number.isFinite(sd)) throw fault(`an sd of ${sd}`);
    if (!Number.isInteger(n) || n < 0) throw fault(`an n of ${n}`);
    if (measurements.filter((other) => other.metric === metric).length > 1) throw fault('two values');
    if (!queries) continue;
    if (queries.ids?.length !== queries.values?.length)
      throw fault('queries whose ids and values differ in number');
    const bad = Array.from(queries.values).findIndex((term) => !Number.isFinite(term));
    if (bad >= 0) throw fault(`${queries.values[bad]} as the value of a query`);
  }
  return measurements;
}
