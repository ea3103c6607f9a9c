import { definePlugin, inject, injectable, nearestNeighbours, Options, systemOf, tokens } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { ontologyOptions, readGroups, type Groups } from '@medvec/sdk/ontologies';
import { remember, sumOf } from '@medvec/sdk/unstable';
import { areTooFew, discountedGain, discountsTo, meanOver, nothingToScore } from './measurement.js';
import { kOption } from './options.js';
import { readOnce } from './read-once.js';
import { spellingNeighbours } from './spelling.js';

const options = Options({ ...ontologyOptions.groups.properties, k: kOption });

@injectable()
class GroupRelatedness implements EmbeddingEvaluator {
  private readonly ontology = readOnce(this, () => readGroups(this.options, this));

  constructor(
    @inject(tokens.options) readonly options: GroupRelatednessOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.signal) readonly signal: Services['signal'],
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
  ) {}

  async concepts() {
    return new Set((await this.ontology()).of.keys());
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const { k } = this.options;
    const { searches, score } = poseQueries(embedding.keys, await this.ontology(), k);
    const nearest = [];
    for (const search of searches)
      nearest.push(await nearestNeighbours(embedding, { k, ...search }, this.kernels));
    return [score(nearest.flat().map(({ rows }) => rows))];
  }

  async baselines(keys: readonly string[]) {
    const { k } = this.options;
    const { searches, score } = poseQueries(keys, await this.ontology(), k);
    const nearest = searches.flatMap(({ queries, candidates }) =>
      spellingNeighbours(keys, queries, candidates, k),
    );
    return { spelling: [score(nearest)] };
  }

  async groups() {
    const { of, names } = await this.ontology();
    const areSeveral = new Set([...names.keys()].map(systemOf)).size > 1;
    const nameOf = (group: string) => names.get(group)! + (areSeveral ? ` (${systemOf(group)})` : '');
    return new Map([...of].map(([key, [first]]) => [key, nameOf(first)]));
  }
}

type GroupRelatednessOptions = Static<typeof options>;

export const groupRelatedness = definePlugin({
  kind: 'evaluator',
  name: 'group-relatedness',
  description: "Whether a code's neighbours are in its group, such as its CCS category (MRM-CCS).",
  options,
  create: (_, container) => container.resolve(GroupRelatedness),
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

  const families = systemsByGrouper(groups);
  const searches = families
    .map((systems) => [...keys.keys()].filter((row) => systems.has(systemOf(keys[row]))))
    .map((candidates) => ({ candidates, queries: candidates.filter((row) => relatives[row] > 0) }))
    .filter(({ queries }) => queries.length > 0);
  const queries = searches.flatMap((search) => search.queries);
  const sizes = searches.map(({ candidates }) => candidates.length);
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
      meaning:
        `How many of a code's ${k} nearest neighbours are in its group, the nearest counting most, from 0 (none) to 1 (all that could be); ` +
        '`spelling` takes the codes that are written most like it.',
      task: 'finding codes of the same group',
      covered: {
        concepts: groupsOf.filter((ids) => ids.length > 0).length,
        groups: members.size,
        candidates: sumOf(sizes),
        ...unjudged(keys, families),
      },
      tooSmall: areTooFew(Math.min(...sizes), k),
    };
  };
  return { searches, score };
}

/** The systems that each grouper covers, joined where they overlap. One grouper cannot judge another's codes. */
function systemsByGrouper({ of }: Groups): Set<string>[] {
  const covered = new Map<string, Set<string>>();
  for (const [key, own] of of)
    for (const group of own) remember(covered, systemOf(group), () => new Set()).add(systemOf(key));
  return [...covered.values()].reduce((families: Set<string>[], systems) => {
    const overlapping = families.filter((family) => [...systems].some((system) => family.has(system)));
    const joined = new Set([systems, ...overlapping].flatMap((family) => [...family]));
    return [...families.filter((family) => !overlapping.includes(family)), joined];
  }, []);
}

const revisions = [
  ['ICD9CM', 'ICD10CM', 'ICD10'],
  ['ICD9Proc', 'ICD10PCS'],
];

/** The codes that are in no search because the groups are for another revision of ICD. */
function unjudged(keys: readonly string[], families: Set<string>[]): Record<string, number> {
  const isGrouped = (system: string) => families.some((family) => family.has(system));
  const passedOver = revisions
    .filter((systems) => systems.some(isGrouped))
    .flat()
    .filter((system) => !isGrouped(system));
  const counts = passedOver.map(
    (system) => [system, keys.filter((key) => systemOf(key) === system).length] as const,
  );
  return Object.fromEntries(
    counts.filter(([, count]) => count > 0).map(([system, count]) => [`${system} codes not judged`, count]),
  );
}
