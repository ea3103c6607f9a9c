// Two halves of NHDS, trained apart: how well they align, and whether drift finds codes whose use has changed.

import { Random, sumOf, type Embedding } from '@medvec/core';
import { createTables } from '@medvec/tables';
import { findDrift, runExperiment, type ConceptSpace } from 'medvec';
import type { Bench } from '../harness/index.js';
import { halvesOfNhds, onDischarges } from './uses/nhds.js';

const swaps = 10;
const common = 100;

export default async function (bench: Bench) {
  const tables = createTables({ scratch: bench.folder, threads: bench.threads });
  const [a, b] = await halvesOfNhds(bench, tables).finally(() => tables.close());
  const { embeddings } = await runExperiment(
    {
      sources: { a: onDischarges(a).sources.stays, b: onDischarges(b).sources.stays },
      embeddings: {
        first: { source: 'a' },
        second: { source: 'b' },
        aligned: { from: 'second', align: 'first' },
      },
    },
    { threads: bench.threads },
  );
  const { first, second, aligned } = embeddings;
  const shared = new Set(first.keys.filter((key) => second.patients!.has(key)));
  const isCommon = (key: string) => [first, second].every(({ patients }) => patients!.get(key)! >= common);
  const sample = (keys: string[]) => new Random('sample').shuffle(keys).slice(0, 500);
  const selfMatch = (space: ConceptSpace, keys: string[]) => {
    const nearest = (key: string) => first.nearest(space.vector(key), { where: (own) => shared.has(own) });
    return sumOf(keys.map((key) => Number(nearest(key).some((found) => found.key === key)))) / keys.length;
  };
  bench.table(`Top-10 self-match among ${shared.size} shared keys`, [
    { '': 'Before, 500 keys', 'Top 10': selfMatch(second, sample([...shared])) },
    {
      '': `After, ${aligned.aligned!.heldOut} held-out keys`,
      'Top 10': aligned.aligned!.top10,
      Cosine: aligned.aligned!.cosine,
    },
  ]);

  const moved = sample([...shared].filter(isCommon)).slice(0, 2 * swaps);
  const partner = new Map(moved.map((key, index) => [key, moved[index ^ 1]]));
  const changed: Embedding = { ...second, keys: second.keys.map((key) => partner.get(key) ?? key) };
  const drifts = await findDrift(first, changed, { threads: bench.threads });
  const found = (ranked: typeof drifts) =>
    ranked.slice(0, moved.length).filter(({ key }) => partner.has(key)).length;
  bench.table(`${moved.length} codes of ${common} patients or more change places in one half`, [
    { 'Ranked by': 'Change beyond the usual', [`In the first ${moved.length}`]: found(drifts) },
    {
      'Ranked by': 'Change',
      [`In the first ${moved.length}`]: found(drifts.toSorted((x, y) => y.change - x.change)),
    },
  ]);
}
