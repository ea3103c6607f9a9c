import type { Recounting } from '@medvec/sdk';
import { pow } from '@medvec/sdk/kernels';
import { balanceSteps, sumOf } from '@medvec/sdk/unstable';
import type { Engine } from '../engine.js';
import { meetingsIn, type Pairs } from './count-pairs.js';

/**
 * Runs the passes on the cluster, from which only each concept's total comes back. Every sum there is of whole
 * numbers, so none depends on the order in which Spark adds.
 */
export async function recountPairs(
  engine: Engine,
  bags: string,
  counted: Pairs,
  { passes, frequencyExponent }: Recounting,
): Promise<Pairs> {
  let pairs = counted;
  for (let pass = 0; pass < passes; pass++) {
    const totals = await totalsOf(engine, pairs);
    const priors = await loadValues(engine, totals, (total) => pow(total / pairs.unit, -frequencyExponent));
    // The weights of a whole bag add up to less than 2^63.
    const weights = `(
      SELECT a, b, ceil(amount * value / max(amount * value) OVER (PARTITION BY a) * ${2 ** 50}) AS weight
      FROM ${bothWays(pairs)} JOIN ${priors} ON b = id)`;
    // Left to itself, Spark takes the meetings to be as few as the bags, and broadcasts them.
    const shares = `(
      SELECT /*+ MERGE(weights) */ a, b, weight / sum(weight) OVER (PARTITION BY patient, bin, part, a) AS share
      FROM ${meetingsIn(bags)} JOIN ${weights} AS weights USING (a, b))`;
    const from = await engine.keep([
      `SELECT least(a, b) AS a, greatest(a, b) AS b, sum(floor(share * ${balanceSteps} + 0.5)) AS amount
       FROM ${shares} GROUP BY 1, 2 HAVING amount > 0`,
    ]);
    pairs = await aboveChance(engine, { from, unit: 2 * balanceSteps });
  }
  return pairs;
}

async function aboveChance(engine: Engine, pairs: Pairs): Promise<Pairs> {
  const totals = await totalsOf(engine, pairs);
  const table = await loadValues(engine, totals, (total) => total);
  const from = await engine.keep([
    `SELECT a, b, amount FROM ${pairs.from} JOIN ${table} AS x ON a = x.id JOIN ${table} AS y ON b = y.id
     WHERE amount * double('${sumOf(totals.map(({ total }) => total))}') >= x.value * y.value`,
  ]);
  return { ...pairs, from };
}

function bothWays({ from }: Pairs): string {
  return `(SELECT stack(2, a, b, b, a) AS (a, b), amount FROM ${from})`;
}

interface Total {
  id: number;
  total: number;
}

async function totalsOf(engine: Engine, pairs: Pairs): Promise<Total[]> {
  const select = `SELECT a AS id, sum(amount) AS total FROM ${bothWays(pairs)} GROUP BY a`;
  return (await engine.query<Total>(select)).sort((x, y) => x.id - y.id);
}

/** SQL for each concept's `id` and `value`. */
async function loadValues(
  engine: Engine,
  totals: Total[],
  valueOf: (total: number) => number,
): Promise<string> {
  const rows = totals.map(({ id, total }) => [id, String(valueOf(total))]);
  return `(SELECT id, double(text) AS value FROM ${await engine.load({ id: 'INTEGER', text: 'VARCHAR' }, rows)})`;
}
