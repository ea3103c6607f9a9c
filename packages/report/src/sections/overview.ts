import type { Results } from '@medvec/core';
import { breakable, markup, table, type Content } from '../html.js';
import { seenBy } from '../scores/code-book.js';
import {
  headlinesOf,
  isOfEmbeddings,
  isTooSmall,
  levelWithBest,
  rankEmbeddings,
  type Contest,
} from '../scores/contests.js';
import { meansOf, sweepsAmong, type Sweep } from '../scores/sweeps.js';
import { formatScore } from '../wording.js';

/** Every embedding by every evaluator, and what each setting of a sweep does. */
export function overview(all: Contest[], results: Results): Content {
  const contests = headlinesOf(all).filter((contest) => isOfEmbeddings(contest, results));
  const scored = new Set(contests.flatMap(({ scores }) => scores.map(({ subject }) => subject)));
  const names = rankEmbeddings(results).filter((name) => scored.has(name));
  if (names.length < 2) return undefined;
  const columns = contests.map((contest) => {
    const leaders = isTooSmall(contest) ? [] : [contest.scores[0].subject, ...levelWithBest(contest)];
    return new Map(
      contest.scores.map(({ subject, value }) => [subject, figure(value, leaders.includes(subject))]),
    );
  });
  const rows = names.map((name) => {
    const seen = seenBy(name, results);
    return [
      markup`${breakable(name)}${seen && markup`<small>saw ${seen}</small>`}`,
      ...columns.map((column) => column.get(name) ?? ''),
    ];
  });
  return markup`<h3>At a glance</h3>
    <p class="quiet">The best score in each column is marked, with any that cannot be told apart from it.</p>
    ${table('Scores at a glance', ['embedding', ...contests.map(titleOf)], rows, { figuresFrom: 1 })}
    ${sweepsAmong(Object.keys(results.embeddings)).map((sweep) => settingsTable(sweep, contests))}`;
}

function settingsTable({ name, settings }: Sweep, all: Contest[]): Content {
  const [first] = settings.values();
  const contests = all.filter((contest) => meansOf(first, contest));
  if (contests.length === 0) return undefined;
  const rows = [...settings].flatMap(([setting, values]) => {
    const columns = contests.map((contest) => {
      const means = meansOf(values, contest)!;
      const best = (contest.scores[0].lowerIsBetter ? Math.min : Math.max)(...means);
      return means.map((mean) => figure(mean, mean === best && setting !== 'seed' && !isTooSmall(contest)));
    });
    return [...values.keys()].map((value, row) => [
      `${setting}: ${value}`,
      ...columns.map((column) => column[row]),
    ]);
  });
  return markup`<h3>What each setting of ${name} does</h3>
    <p class="quiet">Each figure is the mean over the other settings, and the best value of each setting is marked.
      ${settings.has('seed') && 'The gap between seeds is noise: read the other gaps against it.'}</p>
    ${table(`Settings of ${name}`, ['setting', ...contests.map(titleOf)], rows, { figuresFrom: 1 })}`;
}

function titleOf({ evaluator, metric, scores }: Contest): string {
  return `${evaluator}, ${metric}${scores[0].lowerIsBetter ? ' (lower is better)' : ''}`;
}

function figure(value: number, isMarked: boolean): Content {
  return isMarked ? markup`<mark>${formatScore(value)}</mark>` : formatScore(value);
}
