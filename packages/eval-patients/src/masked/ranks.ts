import { log, type Workspace } from '@medvec/sdk/kernels';
import { rankAmong } from '@medvec/sdk/unstable';
import type { Query } from './queries.js';

/** How well each concept goes with a query's context. */
export interface Similarity {
  /** Where the values lie. It has room for one prior for each kind of query, and one more. */
  workspace: Workspace;
  /** Calls `use` for each query in turn. It may overwrite the values. */
  each(queries: readonly Query[], use: (query: Query, values: Float32Array) => void): Promise<void>;
}

/** The bytes that a similarity's workspace keeps for priors. */
export const priorBytes = (concepts: number) => 4 * 3 * concepts;

/** A concept's score is `weight · similarity + prior`. The prior lies in the similarity's workspace. */
export interface Ranking {
  weight: number;
  prior: Float32Array;
}

/** For each ranking, each target's rank. Ties go to the earlier key: the runner shuffles the keys, so by chance. */
export async function ranksOf(
  queries: readonly Query[],
  similarity: Similarity,
  rankings: Ranking[],
): Promise<number[][]> {
  const ranks = rankings.map((): number[] => []);
  await similarity.each(queries, ({ target, excluded }, values) => {
    for (const row of excluded) if (row !== target) values[row] = NaN;
    rankings.forEach((ranking, at) =>
      ranks[at].push(rankAmong(similarity.workspace, target, values, ranking)),
    );
  });
  return ranks;
}

/** The ranking that puts the targets highest, by their discounted gain. */
export async function bestRanking(
  queries: readonly Query[],
  similarity: Similarity,
  rankings: Ranking[],
): Promise<Ranking> {
  const gains = (await ranksOf(queries, similarity, rankings)).map((ranks) =>
    ranks.reduce((sum, rank) => sum + 1 / log(1 + rank), 0),
  );
  return rankings[gains.indexOf(Math.max(...gains))];
}

/** Each target's rank when the commonest concepts come first. */
export function popularityRanks(queries: readonly Query[], counts: readonly number[]): number[] {
  const places = new Uint32Array(counts.length);
  [...counts.keys()].sort((a, b) => counts[b] - counts[a]).forEach((row, place) => (places[row] = place));
  return queries.map(
    ({ target, excluded }) =>
      1 + places[target] - excluded.filter((row) => places[row] < places[target]).length,
  );
}

/** How many concepts each target is ranked among. */
export function candidateCounts(queries: readonly Query[], concepts: number): number[] {
  return queries.map(
    ({ target, excluded }) => concepts - excluded.length + Number(excluded.includes(target)),
  );
}
