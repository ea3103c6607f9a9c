import type { Counting } from '@medvec/sdk';
import { balanceSteps, checkPairs } from '@medvec/sdk/graphs';
import type { Engine } from '../engine.js';

/** The driver holds a page whole, and has 1 GB unless it is told otherwise. */
const pairsPerPage = 2_000_000;

/** Counts the pairs in a table of `patient` and `ids`, a row a bag, and gives them a concept at a time. */
export async function* countPairs(
  engine: Engine,
  bags: string,
  { per, balanced, minPairPatients = 1 }: Counting,
): AsyncGenerator<ArrayLike<number>[]> {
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
  const pairs = await engine.keep([
    `SELECT a, b, ${amount} AS amount
     FROM (SELECT patient, ids, size(ids) - 1 AS others FROM ${bags} WHERE size(ids) > 1)
       LATERAL VIEW explode(ids) AS a LATERAL VIEW explode(ids) AS b
     WHERE a < b GROUP BY a, b HAVING ${isKept}`,
  ]);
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
