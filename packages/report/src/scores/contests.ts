import { remember, sumOf, type Difference, type Results, type Score } from '@medvec/core';

/** The scores of one evaluator and metric, the best first. */
export interface Contest {
  evaluator: string;
  metric: string;
  scores: Score[];
  /** The best subject's paired difference from each other that had the same queries. */
  leads: Map<string, Difference>;
}

export function contestsOf({ scores, differences }: Pick<Results, 'scores' | 'differences'>): Contest[] {
  const contests = new Map<string, Contest>();
  const idOf = ({ evaluator, metric }: Score | Difference) => JSON.stringify([evaluator, metric]);
  for (const score of scores) {
    const { evaluator, metric } = score;
    remember(contests, idOf(score), () => ({ evaluator, metric, scores: [], leads: new Map() })).scores.push(
      score,
    );
  }
  for (const { scores } of contests.values())
    scores.sort((a, b) => (a.lowerIsBetter ? a.value - b.value : b.value - a.value));
  for (const difference of differences) {
    const contest = contests.get(idOf(difference));
    if (contest?.scores[0].subject === difference.a) contest.leads.set(difference.b, difference);
  }
  return [...contests.values()];
}

/** The contests that stand for their evaluators: those that name a task, or else each one's first. */
export function headlinesOf(contests: Contest[]): Contest[] {
  return [...new Set(contests.map(({ evaluator }) => evaluator))].flatMap((name) => {
    const own = contests.filter(({ evaluator }) => evaluator === name);
    const withTask = own.filter(({ scores }) => scores[0].task);
    return withTask.length > 0 ? withTask : own[0];
  });
}

/** An embedding and a normaliser may have the same name. */
export function isOfEmbeddings({ evaluator }: Contest, { evaluators }: Results): boolean {
  return evaluators[evaluator].coverage !== undefined;
}

export function isTooSmall({ scores }: Contest): boolean {
  return scores.some((score) => score.tooSmall);
}

export function isClear({ interval: [low, high] }: Difference): boolean {
  return low > 0 || high < 0;
}

/** The subjects that cannot be told apart from the best. */
export function levelWithBest({ scores, leads }: Contest): string[] {
  return scores.map(({ subject }) => subject).filter((name) => leads.has(name) && !isClear(leads.get(name)!));
}

/** The embeddings, first those that lead in the most scores, and of equals those that the fewest others beat. */
export function rankEmbeddings(results: Results): string[] {
  const contests = headlinesOf(contestsOf(results)).filter((contest) => isOfEmbeddings(contest, results));
  const standings = Object.keys(results.embeddings).map((name) => {
    const places = contests.map(({ scores }) => {
      const place = scores.findIndex(({ subject }) => subject === name);
      return place < 0 ? scores.length : place;
    });
    return { name, wins: places.filter((place) => place === 0).length, beaten: sumOf(places) };
  });
  return standings.sort((a, b) => b.wins - a.wins || a.beaten - b.beaten).map(({ name }) => name);
}
