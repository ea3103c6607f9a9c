import { expandQuery as expandReviewed, noReview } from '@medvec/code-lists';
import { categoryOf, systemOf } from '@medvec/codes';
import { compareText, Random, remember, sumOf, type Embedding } from '@medvec/core';
import { expandQuery, runExperiment, type ConceptSpace } from 'medvec';
import { ccsGroups, nhds } from '../../data-sets.js';
import { halves } from '../../halves.js';
import type { Bench } from '../../harness/index.js';

const seedCount = 3;
const fewestCodes = 8;
const drawCount = 10;

/** Proposes `k` codes besides the seeds. */
type Method = (seeds: string[], k: number) => string[] | Promise<string[]>;

/** How much of a CCS category is found from three of its codes, when as many are proposed as are missing. */
export async function recoverCategories(bench: Bench) {
  const data = bench.data.bind(bench);
  const { source, labels } = nhds(data);
  const { embeddings } = await runExperiment(
    {
      labels,
      sources: { all: source },
      embeddings: { affinity: { source: 'all' }, informed: { source: 'all', trainer: { use: 'informed' } } },
    },
    { threads: bench.threads },
  );
  const groups = await ccsGroups(data);
  const codes = diagnosesOf(embeddings.affinity);
  const random = new Random('random codes');
  const methods: Record<string, Method> = {
    'medvec expand, informed': byExpansion(embeddings.informed),
    'medvec expand, affinity': byExpansion(embeddings.affinity),
    'medvec expand, informed, reviewed halfway': byReview(embeddings.informed, groups),
    'Codes spelt most like a seed': (seeds, k) => bySpelling(codes, seeds).slice(0, k),
    'Random codes': (seeds, k) => random.shuffle(codes.filter((code) => !seeds.includes(code))).slice(0, k),
  };

  const isForTuning = halves(groups);
  const rows = [];
  for (const [name, propose] of Object.entries(methods)) {
    const { all, distant } = await recover(propose, codes, groups);
    const columns = (title: string, shares: Map<string, number>) => ({
      [`${title} (${shares.size} categories)`]: withInterval([...shares.values()]),
      [`${title}: tuning / held-out half`]: [true, false]
        .map((tuning) =>
          mean([...shares].flatMap(([code, share]) => (isForTuning(code) === tuning ? share : []))).toFixed(
            3,
          ),
        )
        .join(' / '),
    });
    rows.push({
      '': name,
      ...columns('Recovered', all),
      ...columns("Outside the seeds' three-digit categories", distant),
    });
  }
  bench.table(`CCS categories from three seeds, among ${codes.length} NHDS diagnoses`, rows);
}

export function diagnosesOf({ keys }: Embedding): string[] {
  return keys.filter((key) => systemOf(key) === 'ICD9CM').sort(compareText);
}

export function byExpansion(space: ConceptSpace): Method {
  return async (seeds, k) =>
    (await expandQuery(space, { seeds, k, system: 'ICD9CM' }))
      .flatMap(({ key }) => (seeds.includes(key) ? [] : key))
      .slice(0, k);
}

/** Proposes half, has CCS accept or reject each in a reviewer's place, and then proposes the rest. */
function byReview(space: ConceptSpace, groups: ReadonlyMap<string, string>): Method {
  return async (seeds, k) => {
    const first = await byExpansion(space)(seeds, Math.ceil(k / 2));
    const review = new Map(first.map((key) => [key, groups.get(key) === groups.get(seeds[0])]));
    const next = await expandReviewed(
      space,
      { seeds, k: k - first.length, system: 'ICD9CM' },
      { review: { ...noReview, belongs: review } },
    );
    return [
      ...first,
      ...next.flatMap(({ key }) => (seeds.includes(key) || review.has(key) ? [] : key)),
    ].slice(0, k);
  };
}

/** For each category, by its first code: the share found of all its other codes, and of the distant ones. */
export async function recover(propose: Method, codes: string[], groups: ReadonlyMap<string, string>) {
  const categories = new Map<string, string[]>();
  for (const code of codes)
    if (groups.has(code)) remember(categories, groups.get(code)!, () => []).push(code);
  const random = new Random('recovery');
  const [all, distant] = [new Map<string, number>(), new Map<string, number>()];
  for (const members of [...categories.values()].filter((own) => own.length >= fewestCodes)) {
    const shares: number[][] = [[], []];
    for (let draw = 0; draw < drawCount; draw++) {
      const missing = random.shuffle([...members]);
      const seeds = missing.splice(0, seedCount);
      const found = new Set(await propose(seeds, missing.length));
      const unlike = missing.filter((code) => !seeds.map(categoryOf).includes(categoryOf(code)));
      [missing, unlike].forEach((wanted, kind) => {
        if (wanted.length > 0) shares[kind].push(mean(wanted.map((code) => Number(found.has(code)))));
      });
    }
    all.set(members[0], mean(shares[0]));
    if (shares[1].length > 0) distant.set(members[0], mean(shares[1]));
  }
  return { all, distant };
}

/** The longest start shared with a seed first, and then the closest to it in the sorted list. */
function bySpelling(sorted: string[], seeds: string[]): string[] {
  const places = seeds.map((seed) => sorted.indexOf(seed));
  const likeness = (code: string, place: number, at: number) => {
    const shared = [...`${code} `].findIndex((character, index) => character !== sorted[at][index]);
    return shared - Math.abs(place - at) / sorted.length;
  };
  return sorted
    .map((code, place) => ({ code, score: Math.max(...places.map((at) => likeness(code, place, at))) }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ code }) => (seeds.includes(code) ? [] : code));
}

function mean(values: number[]): number {
  return sumOf(values) / values.length;
}

/** The mean, and its 95% bootstrap interval. */
function withInterval(values: number[]): string {
  const random = new Random('bootstrap');
  const means = Float64Array.from({ length: 2000 }, () =>
    mean(values.map(() => values[random.below(values.length)])),
  ).sort();
  return `${mean(values).toFixed(3)} (${means[49].toFixed(3)} to ${means[1950].toFixed(3)})`;
}
