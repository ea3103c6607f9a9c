import { categoryOf, systemOf } from '@medvec/codes';
import { compareText, Random, remember, sumOf } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import { expandQuery, runExperiment } from 'medvec';
import type { EmbeddingEvaluator, Plugin } from 'medvec/plugin';
import { startPlugin } from 'medvec/testing';
import type { Bench } from '../../harness/index.js';
import { nhdsFile, onDischarges } from './nhds.js';

const seedCount = 3;
const fewestCodes = 8;
const drawCount = 10;

/** Proposes `k` codes besides the seeds. */
type Method = (seeds: string[], k: number) => string[] | Promise<string[]>;

/** How much of a CCS category is found from three of its codes, when as many are proposed as are missing. */
export async function recoverCategories(bench: Bench) {
  const { embeddings } = await runExperiment(onDischarges(nhdsFile(bench)), { threads: bench.threads });
  const codes = embeddings.default.keys.filter((key) => systemOf(key) === 'ICD9CM').sort(compareText);
  const random = new Random('recovery');
  const trials = (await readCategories(bench, codes)).map((members) =>
    Array.from({ length: drawCount }, () => random.shuffle([...members])),
  );
  const methods: Record<string, Method> = {
    'medvec expand': async (seeds, k) =>
      (await expandQuery(embeddings.default, { seeds, k, system: 'ICD9CM' })).flatMap(({ key, seed }) =>
        seed ? [] : key,
      ),
    'Codes spelt most like a seed': (seeds, k) => bySpelling(codes, seeds).slice(0, k),
    'Random codes': (seeds, k) => random.shuffle(codes.filter((code) => !seeds.includes(code))).slice(0, k),
  };

  const rows = [];
  for (const [name, propose] of Object.entries(methods)) {
    const [all, distant]: number[][] = [[], []];
    for (const draws of trials) {
      const shares: number[][] = [[], []];
      for (const members of draws) {
        const [seeds, missing] = [members.slice(0, seedCount), members.slice(seedCount)];
        const found = new Set(await propose(seeds, missing.length));
        const unlike = missing.filter((code) => !seeds.map(categoryOf).includes(categoryOf(code)));
        [missing, unlike].forEach((wanted, kind) => {
          if (wanted.length > 0) shares[kind].push(mean(wanted.map((code) => Number(found.has(code)))));
        });
      }
      all.push(mean(shares[0]));
      if (shares[1].length > 0) distant.push(mean(shares[1]));
    }
    rows.push({
      '': name,
      [`Recovered (${all.length} categories)`]: withInterval(all),
      [`Of codes outside the seeds' three-digit categories (${distant.length})`]: withInterval(distant),
    });
  }
  bench.table(`CCS categories from three seeds, among ${codes.length} NHDS diagnoses`, rows);
}

async function readCategories(bench: Bench, codes: string[]): Promise<string[][]> {
  const plugin = evaluators.find(({ name }) => name === 'group-relatedness') as Plugin<'evaluator'>;
  const started = await startPlugin(plugin, {
    groups: bench.data('ontologies', 'ccs-icd9', '$dxref 2015.csv'),
  });
  const groupOf = await (started.product as EmbeddingEvaluator).groups!();
  await started.close();
  const members = new Map<string, string[]>();
  for (const code of codes) if (groupOf.has(code)) remember(members, groupOf.get(code)!, () => []).push(code);
  return [...members.values()].filter((own) => own.length >= fewestCodes);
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
