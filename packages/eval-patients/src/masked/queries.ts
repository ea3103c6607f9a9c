import type { Random } from '@medvec/sdk';
import { noDay } from '@medvec/sdk/unstable';
import { rowsFor, rowsIn, type PatientBags, type Sample } from '../bags.js';

/** A concept to be found, and what it is to be found from. All are rows of the embedding. */
export interface Query {
  patient: number;
  target: number;
  /** The target may be among them, and is then hidden. */
  context: readonly number[];
  /** These are no candidates, but for the target. None comes twice. */
  excluded: readonly number[];
}

/** Hears of targets that share their context, which is worked out only if one of them is drawn. */
type OnFamily = (targets: number[], given: () => Pick<Query, 'context' | 'excluded'>) => void;

export interface Draw {
  keys: readonly string[];
  size: number;
  random: Random;
  /** Only bags that begin on this day or later are asked about. */
  from?: number;
}

/** Each concept of each bag that has two or more, to be found from the others. */
export function maskedQueries(sample: Sample, draw: Draw): Query[] {
  const rows = rowsFor(sample, draw.keys);
  const { from = -Infinity } = draw;
  return drawQueries(sample, draw, (patient, onFamily) => {
    for (let bag = 0; bag + 1 < patient.offsets.length; bag++) {
      const own = rowsIn(patient, bag, rows);
      if (own.length >= 2 && startOf(patient, bag) >= from)
        onFamily(own, () => ({ context: own, excluded: own }));
    }
  });
}

/** Each concept that is new to a patient in a bag, to be found from all that was known before that bag began. */
export function nextQueries(sample: Sample, draw: Draw): Query[] {
  const rows = rowsFor(sample, draw.keys);
  const { from = -Infinity } = draw;
  const isSeen = new Uint8Array(draw.keys.length);
  return drawQueries(sample, draw, (patient, onFamily) => {
    const { offsets, concepts, known } = patient;
    const seen: number[] = [];
    for (let bag = 0, firstKnown = noDay; bag + 1 < offsets.length; bag++) {
      const start = startOf(patient, bag);
      const targets = rowsIn(patient, bag, rows).filter((row) => !isSeen[row]);
      const given = () => {
        const earlier = offsets.slice(0, bag).flatMap((_, other) => rowsIn(patient, other, rows, start));
        return { context: [...new Set(earlier)], excluded: seen.slice() };
      };
      if (firstKnown < start && start >= from) onFamily(targets, given);
      for (const row of targets) {
        isSeen[row] = 1;
        seen.push(row);
      }
      for (let at = offsets[bag]; at < offsets[bag + 1]; at++)
        if (rows[concepts[at]] >= 0) firstKnown = Math.min(firstKnown, known[at]);
    }
    for (const row of seen) isSeen[row] = 0;
  });
}

/** Minus infinity if some mention has no day. */
function startOf({ offsets, days }: PatientBags, bag: number): number {
  let first = Infinity;
  for (let at = offsets[bag]; at < offsets[bag + 1]; at++)
    first = Math.min(first, days[at] === noDay ? -Infinity : days[at]);
  return first;
}

/** Selection sampling, which keeps the order, so that a family's queries stay together. */
function drawQueries(
  { patients }: Sample,
  { size, random }: Draw,
  findFamilies: (patient: PatientBags, onFamily: OnFamily) => void,
): Query[] {
  let left = 0;
  for (const own of patients) findFamilies(own, (targets) => (left += targets.length));
  const queries: Query[] = [];
  patients.forEach((own, patient) =>
    findFamilies(own, (targets, given) => {
      let shared: ReturnType<typeof given> | undefined;
      for (const target of targets)
        if (random.below(left--) < size - queries.length)
          queries.push({ patient, target, ...(shared ??= given()) });
    }),
  );
  return queries;
}
