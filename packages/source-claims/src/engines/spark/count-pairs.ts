import type { Counting } from '@medvec/sdk';
import { checkPairs } from '@medvec/sdk/graphs';
import { bagLimits, balanceSteps } from '@medvec/sdk/unstable';
import type { Engine } from '../engine.js';

/** The driver holds a page whole, and has 1 GB unless it is told otherwise. */
const pairsPerPage = 2_000_000;

/** Pairs on the cluster: `a` below `b`, and a whole `amount`, of which `unit` make a count of 1. */
export interface Pairs {
  from: string;
  unit: number;
}

/**
 * SQL for a row for each two concepts `a` and `b` of a bag, both ways and with themselves. `bags` has `patient`,
 * `bin` and `ids`. Outsized bags are dealt into parts, so a bag is told by `patient`, `bin` and `part`.
 */
export function meetingsIn(bags: string): string {
  const { largest, part } = bagLimits;
  return `(
    SELECT patient, bin, part, size(ids) - 1 AS others, a, b FROM (
      SELECT patient, bin, part, if(parts = 1, ids, filter(sort_array(ids), (id, i) -> i % parts = part)) AS ids
      FROM (SELECT *, if(size(ids) > ${largest}, (size(ids) + ${part - 1}) DIV ${part}, 1) AS parts FROM ${bags})
        LATERAL VIEW explode(sequence(0, parts - 1)) AS part
      WHERE size(ids) > 1
    ) LATERAL VIEW explode(ids) AS a LATERAL VIEW explode(ids) AS b)`;
}

export async function countPairs(
  engine: Engine,
  bags: string,
  { per, balanced, minPairPatients = 1 }: Counting,
): Promise<Pairs> {
  const [amount, unit] =
    per === 'patient'
      ? ['count(DISTINCT patient)', 1]
      : balanced
        ? [`sum((${2 * balanceSteps} + others) DIV (2 * others))`, balanceSteps]
        : ['count(*)', 1];
  // A distinct count costs a second shuffle, which the usual floors can do without.
  const isKept =
    ['true', 'min(patient) <> max(patient)'][minPairPatients - 1] ??
    `count(DISTINCT patient) >= ${minPairPatients}`;
  const from = await engine.keep([
    `SELECT a, b, ${amount} AS amount FROM ${meetingsIn(bags)} WHERE a < b GROUP BY a, b HAVING ${isKept}`,
  ]);
  return { from, unit };
}

/** Brings the pairs to this machine, a concept at a time. */
export async function* fetchPairs(
  engine: Engine,
  { from: pairs, unit }: Pairs,
): AsyncGenerator<ArrayLike<number>[]> {
  const [{ total }] = await engine.query<{ total: number }>(`SELECT count(*) AS total FROM ${pairs}`);
  checkPairs(total, 'These records have');

  const pages = Math.ceil(total / pairsPerPage);
  let received = 0;
  for (let page = 0; page < pages; page++) {
    const rows = await engine.query<{ b: number; entries: [a: number, amount: number][] }>(
      `SELECT b, collect_list(array(a, amount)) AS entries FROM ${pairs} WHERE b % ${pages} = ${page} GROUP BY b`,
    );
    for (const { b, entries } of rows) {
      received += entries.length;
      yield [entries.map(([a]) => a), entries.map(() => b), entries.map(([, amount]) => amount / unit)];
    }
  }
  if (received !== total)
    throw new Error(`Spark counted ${total} pairs but sent ${received}. Did its tables change?`);
}
