import { systemOf, type Measurement } from '@medvec/sdk';
import { Resampling } from '../resampling.js';
import { fewestPatients } from '../sides.js';
import type { Query } from './queries.js';

const top = 10;

/** For each query: whether its target was in the top ten, and the reciprocal of its rank. */
export interface Outcomes {
  hits: number[];
  reciprocals: number[];
}

export interface Posed {
  kind: 'hidden' | 'next';
  keys: readonly string[];
  queries: Query[];
}

export function outcomesOf(ranks: number[]): Outcomes {
  return { hits: ranks.map((rank) => Number(rank <= top)), reciprocals: ranks.map((rank) => 1 / rank) };
}

/** What random vectors get on average by the cosine alone, since every rank is then equally likely. */
export function hitsByChance(candidates: number[]): number[] {
  return candidates.map((count) => Math.min(1, top / count));
}

const wordings = {
  hidden: {
    prefix: '',
    target: "a concept hidden from a held-out patient's bag",
    clues: 'the rest of it',
    task: 'finding what else a record holds',
  },
  next: {
    prefix: 'next-',
    target: "a new concept in a held-out patient's next bag",
    clues: 'what came before',
    task: 'predicting what comes next',
  },
};

export function measure(posed: Posed, { hits, reciprocals }: Outcomes): Measurement[] {
  const { prefix, target, clues, task } = wordings[posed.kind];
  return [
    {
      ...meanOf(posed, `${prefix}top-${top}`, hits),
      meaning:
        `How often ${target} is among the ${top} best guesses from ${clues}, by similarity and frequency together, from 0 to 1; ` +
        '`popularity` guesses the commonest concepts, and `counts` uses the counts of pairs with no vectors.',
      task,
    },
    {
      ...meanOf(posed, `${prefix}mrr`, reciprocals),
      meaning: `The mean of 1 / rank of ${target} among the guesses, which is 1 if it always comes first.`,
    },
    ...(posed.kind === 'hidden' ? bySystem(posed, hits) : []),
  ];
}

export function measureCosines(posed: Posed, hits: number[]): Measurement[] {
  if (posed.kind !== 'hidden') return [];
  const meaning = `As top-${top}, by the cosine alone, which ignores how common a concept is.`;
  return [{ ...meanOf(posed, `cosine-top-${top}`, hits), meaning }];
}

function bySystem(posed: Posed, hits: number[]): Measurement[] {
  const systems = posed.queries.map(({ target }) => systemOf(posed.keys[target]));
  const names = [...new Set(systems)].sort();
  if (names.length === 1) return [];
  return names.flatMap((name) => {
    const isOwn = (_: unknown, query: number) => systems[query] === name;
    const queries = posed.queries.filter(isOwn);
    if (patientsIn(queries) < fewestPatients) return [];
    const meaning = `As top-${top}, where the hidden concept is of ${name}.`;
    return { ...meanOf({ ...posed, queries }, `top-${top}:${name}`, hits.filter(isOwn)), meaning };
  });
}

function meanOf({ queries, keys }: Posed, metric: string, values: number[]): Measurement {
  const mean = new Resampling(queries.map(({ patient }) => patient)).mean(metric, values);
  // Among so few concepts, most are in the top ten.
  return keys.length < 2 * top ? { ...mean, tooSmall: true } : mean;
}

export function patientsIn(queries: Query[]): number {
  return new Set(queries.map(({ patient }) => patient)).size;
}
