import type { RandomStreams } from '@medvec/sdk';
import { knownBefore, sampleBags, type Sample } from '../bags.js';
import { countsOf, fewestPatients, tooFewPatients, type PatientSource } from '../sides.js';
import { patientsIn, type Posed } from './measurements.js';
import { maskedQueries, nextQueries, type Query } from './queries.js';

/** One number is fitted, so a small sample of the training patients will do. */
const fitting = { patients: 3_000, queries: 2_000 };

export interface Task extends Posed {
  /** The same kind of query, of what training saw. */
  training: Query[];
  /** Each key's frequency in training: in bags, or in patients where only what is new to a patient counts. */
  counts: number[];
}

interface Sides {
  scored: Sample;
  training: Sample;
}

interface Posing {
  keys: readonly string[];
  size: number;
  random: RandomStreams;
}

export async function sampleSides(source: PatientSource, size: number): Promise<Sides> {
  const { holdsOut, until } = source;
  const limits = holdsOut ? { training: fitting.patients, heldOut: size } : { training: size };
  const { keys, patients } = await sampleBags(source, limits);
  const training = patients.filter(({ heldOut }) => !heldOut).slice(0, fitting.patients);
  return {
    scored: { keys, patients: holdsOut ? patients.filter(({ heldOut }) => heldOut) : patients },
    training: {
      keys,
      patients: until === undefined ? training : training.map((own) => knownBefore(own, until)),
    },
  };
}

/** Whether a few of the patients who would be scored are enough already. */
export async function hasEnough(source: PatientSource, { keys, size, random }: Posing): Promise<boolean> {
  const { holdsOut, until } = source;
  const few = Math.min(size, 20 * fewestPatients);
  const sample = await sampleBags(source, holdsOut ? { training: 0, heldOut: few } : { training: few });
  const draw = { keys, size, from: holdsOut ? undefined : until, random: random('glance') };
  return patientsIn(maskedQueries(sample, draw)) >= 2 * fewestPatients;
}

export async function pose(
  source: PatientSource,
  { scored, training }: Sides,
  { keys, size, random }: Posing,
): Promise<Task[]> {
  const { holdsOut, until } = source;
  const draw = { keys, size, from: holdsOut ? undefined : until, random: random('queries') };
  const fit = { keys, size: fitting.queries, random: random('fitting') };
  const hidden = maskedQueries(scored, draw);
  if (patientsIn(hidden) < fewestPatients) {
    const having = `two known concepts in one bag${holdsOut ? '' : ' from `until` on'}`;
    throw tooFewPatients(patientsIn(hidden), 'held-out', having);
  }
  const counts = await countsOf(source, keys);
  const tasks: Task[] = [
    { kind: 'hidden', keys, queries: hidden, training: maskedQueries(training, fit), counts },
  ];
  const next = nextQueries(scored, { ...draw, size: Math.ceil(size / 2) });
  if (patientsIn(next) >= fewestPatients) {
    const counts = await countsOf(source, keys, 'patients');
    tasks.push({ kind: 'next', keys, queries: next, training: nextQueries(training, fit), counts });
  }
  return tasks;
}
