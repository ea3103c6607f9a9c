import type { Random } from '@medvec/sdk';
import { isKnownBefore } from '@medvec/sdk/patients';
import { indexKeys } from '@medvec/sdk/unstable';
import { rowsOf, type Bag, type PatientBags } from '../bags.js';

/** A concept to be found, and what it is to be found from. All are rows of the embedding. */
export interface Query {
  patient: number;
  target: number;
  /** The target may be among them, and is then hidden. */
  context: readonly number[];
  /** These are no candidates, but for the target. */
  excluded: readonly number[];
}

/** Queries that share their context, which is worked out only if one of them is drawn. */
interface Family {
  patient: number;
  targets: number[];
  given: () => Pick<Query, 'context' | 'excluded'>;
}

export interface Draw {
  keys: readonly string[];
  size: number;
  random: Random;
  /** Only bags that begin on this day or later are asked about. */
  from?: number;
}

/** Each concept of each bag that has two or more, to be found from the others. */
export function maskedQueries(patients: PatientBags[], draw: Draw): Query[] {
  const rowOf = indexKeys(draw.keys);
  const families = patients.flatMap(({ bags }, patient) =>
    bags
      .filter((bag) => isAsked(bag, draw))
      .map((bag) => rowsOf(bag, rowOf))
      .filter((rows) => rows.length >= 2)
      .map((rows) => ({ patient, targets: rows, given: () => ({ context: rows, excluded: rows }) })),
  );
  return drawQueries(families, draw);
}

/** Each concept that is new to a patient in a bag, to be found from all that was known before that bag began. */
export function nextQueries(patients: PatientBags[], draw: Draw): Query[] {
  const rowOf = indexKeys(draw.keys);
  const families: Family[] = [];
  patients.forEach(({ bags }, patient) => {
    const seen = new Set<number>();
    let firstKnown = Infinity;
    bags.forEach((bag, place) => {
      const start = startOf(bag);
      const targets = rowsOf(bag, rowOf).filter((row) => !seen.has(row));
      const given = () => {
        const earlier = bags.slice(0, place).flat();
        const known = earlier.filter((event) => isKnownBefore(event, start));
        return { context: [...new Set(rowsOf(known, rowOf))], excluded: rowsOf(earlier, rowOf) };
      };
      if (firstKnown < start && isAsked(bag, draw)) families.push({ patient, targets, given });
      for (const row of targets) seen.add(row);
      for (const { concept, day, knownAt } of bag) {
        if (rowOf.has(concept) && day !== null && knownAt !== null)
          firstKnown = Math.min(firstKnown, Math.max(day, knownAt));
      }
    });
  });
  return drawQueries(families, draw);
}

/** Minus infinity if some event has no day. */
function startOf(bag: Bag): number {
  return bag.reduce((first, { day }) => Math.min(first, day ?? -Infinity), Infinity);
}

function isAsked(bag: Bag, { from }: Draw): boolean {
  return from === undefined || startOf(bag) >= from;
}

/** Selection sampling, which keeps the order, so that a family's queries stay together. */
function drawQueries(families: Family[], { size, random }: Draw): Query[] {
  const queries: Query[] = [];
  let left = families.reduce((sum, { targets }) => sum + targets.length, 0);
  for (const { patient, targets, given } of families) {
    let shared: ReturnType<typeof given> | undefined;
    for (const target of targets)
      if (random.below(left--) < size - queries.length)
        queries.push({ patient, target, ...(shared ??= given()) });
  }
  return queries;
}
