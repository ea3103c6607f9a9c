import type { Results, Score } from '@medvec/core';
import { formatScore, inWords, listInWords } from '../wording.js';
import { seenBy } from './code-book.js';
import {
  contestsOf,
  headlinesOf,
  isOfEmbeddings,
  isTooSmall,
  levelWithBest,
  type Contest,
} from './contests.js';
import { againstBaselines, baselineVerdict, bestBaseline, standingOf, type Standing } from './verdicts.js';

export interface Advice {
  /** What it is about: a task, or an evaluator that names none. */
  topic: string;
  text: string;
}

/** What to use for each task, by the scores that can be trusted. */
export function adviceOf(results: Results): Advice[] {
  const contests = headlinesOf(contestsOf(results)).filter((contest) => !isTooSmall(contest));
  const order = (contest: Contest) => Number(!isOfEmbeddings(contest, results));
  return contests
    .sort((a, b) => order(a) - order(b))
    .map((contest) => {
      const { evaluator, metric, scores } = contest;
      const [best] = scores;
      const level = levelWithBest(contest);
      const baselines = againstBaselines(best);
      const sentences = [
        scores.length > 1 && `${recommendation(contest)} ${best.subject}.`,
        `${scores.length > 1 ? 'It' : best.subject} scores ${formatScore(best.value)}${baselines && `, ${baselines}`}.`,
        level.length > 0 &&
          `${level.length > 1 ? `Another ${inWords(level.length)}` : level[0]} cannot be told apart from it.`,
        Object.hasOwn(best.baselines, 'spelling') && fromRecordsAlone(contest, results),
      ];
      return {
        topic: best.task ? `For ${best.task} (${evaluator}, ${metric})` : `By ${evaluator}, ${metric}`,
        text: sentences.filter(Boolean).join(' '),
      };
    });
}

/** The scores that cannot be trusted, that are no better than chance, or that lose to a baseline. */
export function doubtsOf(results: Results): string[] {
  const contests = headlinesOf(contestsOf(results));
  const namesOf = (some: Contest[]) => listInWords([...new Set(some.map(({ evaluator }) => evaluator))]);
  const small = contests.filter(isTooSmall);
  const useless = contests.filter((contest) => !isTooSmall(contest) && !isUseful(contest));
  const losses = contests.filter((contest) => !isTooSmall(contest)).flatMap(lossesOf);
  // In a privacy audit, this is a trace of the patients.
  const harms = contests.flatMap(({ evaluator, scores }) => {
    const worse = scores.filter(
      (score) => score.lowerIsBetter && !score.tooSmall && againstRandom(score) === 'worse than',
    );
    const names = worse.map(({ subject, value }) => `${subject} (${formatScore(value)})`).reverse();
    return worse.length > 0
      ? `On ${evaluator}, random vectors do better than ${listInWords(names, 'and', 3)}.`
      : [];
  });
  return [
    results.scores.length === 0 && 'Nothing was scored, so there is no telling how good the results are.',
    small.length > 0 && `There are too few queries or candidates to judge by ${namesOf(small)}.`,
    useless.length > 0 && `No embedding is better than random vectors on ${namesOf(useless)}.`,
    ...losses,
    ...harms,
  ].filter((doubt) => doubt !== false);
}

/** If the best subject loses to the best baseline, the rest need no mention. */
function lossesOf(contest: Contest): string[] {
  const { evaluator, scores } = contest;
  const name = bestBaseline(scores[0]) ?? 'random';
  if (name === 'random') return [];
  const losers = scores.filter(
    (score) => Object.hasOwn(score.baselines, name) && standingOf(score, name) === 'worse than',
  );
  if (losers.length === 0) return [];
  if (losers[0] === scores[0]) return [`On ${evaluator}, ${baselineVerdict(contest)}`];
  const names = listInWords(
    losers.map(({ subject, value }) => `${subject} (${formatScore(value)})`),
    'and',
    3,
  );
  const baseline = `${name} (${formatScore(scores[0].baselines[name])})`;
  return [
    `On ${evaluator}, ${names} ${losers.length > 1 ? 'lose' : 'loses'} to the best baseline, ${baseline}.`,
  ];
}

function recommendation(contest: Contest): string {
  const [best] = contest.scores;
  if (!best.task || !isUseful(contest)) return 'The best is';
  const standings = Object.keys(best.baselines).map((name) => standingOf(best, name));
  if (standings.includes('worse than')) return 'A baseline does better, but if you need vectors, use';
  return standings.includes('level with') ? 'The best is' : 'Use';
}

/** Where lower is better, as in a privacy audit, to be level with random vectors may be the ideal. */
function isUseful({ scores: [best] }: Contest): boolean {
  return best.lowerIsBetter === true || (againstRandom(best) ?? 'better than') === 'better than';
}

function againstRandom(score: Score): Standing | undefined {
  return Object.hasOwn(score.baselines, 'random') ? standingOf(score, 'random') : undefined;
}

function fromRecordsAlone({ scores }: Contest, results: Results): string | undefined {
  const seen = seenBy(scores[0].subject, results);
  const plain = scores.find(({ subject }) => !seenBy(subject, results));
  if (!seen || !plain) return undefined;
  return `It saw the codes' ${seen}; from the records alone, the best is ${plain.subject} (${formatScore(plain.value)}).`;
}
