import { definePlugin, Options, remember, sumOf, systemOf, type Measurement } from '@medvec/core';
import { ontologyOptions, readGroups, type Groups } from '@medvec/ontologies';
import { nearestNeighbours } from '@medvec/vectors';
import { areTooFew, discountedGain, discountsTo, meanOver, nothingToScore } from './measurement.js';
import { kOption } from './options.js';
import { readOnce, servicesOf } from './services.js';
import { spellingNeighbours } from './spelling.js';

export const groupRelatedness = definePlugin({
  kind: 'evaluator',
  name: 'group-relatedness',
  description: "Whether a code's neighbours are in its group, such as its CCS category (MRM-CCS).",
  options: Options({ ...ontologyOptions.groups.properties, k: kOption }),
  create(options, container) {
    const services = servicesOf(container);
    const ontology = readOnce(services, () => readGroups(options, services));
    const { k } = options;
    return {
      concepts: async () => new Set((await ontology()).of.keys()),
      async evaluate(embedding) {
        const { queries, candidates, score } = poseQueries(embedding.keys, await ontology(), k);
        const nearest = await nearestNeighbours(embedding, { k, queries, candidates }, services.kernels);
        return [score(nearest.map(({ rows }) => rows))];
      },
      async baselines(keys) {
        const { queries, candidates, score } = poseQueries(keys, await ontology(), k);
        return { spelling: [score(spellingNeighbours(keys, queries, candidates, k))] };
      },
      async groups() {
        const { of, names } = await ontology();
        return new Map([...of].map(([key, [first]]) => [key, names.get(first) ?? first]));
      },
    };
  },
});

/** The rows to search from and among, and the score of any answer. */
function poseQueries(keys: readonly string[], groups: Groups, k: number) {
  const groupsOf = keys.map((key) => [...(groups.of.get(key) ?? [])]);
  const members = new Map<string, number[]>();
  groupsOf.forEach((ids, row) => ids.forEach((id) => remember(members, id, () => []).push(row)));
  const relatives = groupsOf.map((ids) => {
    const some = new Set(ids.flatMap((id) => members.get(id)!.slice(0, k + 1)));
    return Math.min(k, some.size - 1);
  });

  const systems = new Set([...groups.of.keys()].map(systemOf));
  const candidates = [...keys.keys()].filter((row) => systems.has(systemOf(keys[row])));
  const queries = candidates.filter((row) => relatives[row] > 0);
  if (queries.length === 0) throw nothingToScore(keys, groups.of.keys(), 'no two of them share a group');

  const discounts = discountsTo(k);
  const score = (neighbours: ArrayLike<number>[]): Measurement => {
    const values = queries.map((query, index) => {
      const isRelative = (row: number) => groupsOf[row].some((id) => groupsOf[query].includes(id));
      return (
        discountedGain(neighbours[index], isRelative, discounts) / sumOf(discounts.slice(0, relatives[query]))
      );
    });
    return {
      ...meanOver(
        'ndcg',
        queries.map((row) => keys[row]),
        values,
      ),
      covered: {
        concepts: groupsOf.filter((ids) => ids.length > 0).length,
        groups: members.size,
        candidates: candidates.length,
      },
      tooSmall: areTooFew(candidates.length, k),
    };
  };
  return { queries, candidates, score };
}
