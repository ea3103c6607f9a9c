import type { EvaluatorRecord, Gate, Results } from '@medvec/core';
import { markup, type Content } from '../html.js';
import { plotLines } from '../plots.js';
import { contestsOf, headlinesOf, type Contest } from '../scores/contests.js';
import { isPartial, learningCurves } from '../scores/learning-curves.js';
import { intervalCaveat } from '../scores/score-table.js';
import { inWords, listInWords } from '../wording.js';
import { cohortFigures } from './cohort.js';
import { overview } from './overview.js';
import { scoreCard } from './score-card.js';

/** An evaluator may have a metric for each of a hundred types. */
const metricsInView = 5;
const subjectsInView = 6;

export function scoresSection(results: Results, gate: Gate): Content {
  const contests = contestsOf(results);
  if (contests.length === 0) return undefined;
  const cards = (some: Contest[]) => some.map((contest) => scoreCard(contest, results, gate));
  const evaluators = Object.entries(results.evaluators).map(([name, record]) => {
    const own = contests.filter(({ evaluator }) => evaluator === name);
    const isCrowded = record.subjects.length > subjectsInView;
    const first = isCrowded ? [] : own.filter((contest) => !isPartial(contest)).slice(0, metricsInView);
    const shown = [...new Set([...headlinesOf(own), ...first])];
    const rest = own.filter((contest) => !shown.includes(contest));
    return markup`<h3>${name}</h3>${coverage(record, own, gate)}${curves(own, gate)}${cards(shown)}
      ${cohortFigures(
        own.flatMap(({ scores }) => scores),
        gate,
      )}
      ${rest.length > 0 && markup`<details><summary>Show ${inWords(rest.length, 'more metric')}</summary>${cards(rest)}</details>`}`;
  });
  return markup`<p class="quiet">A line is a 95% interval. A baseline learns no vectors: <i>random</i> is what random
    vectors get. Subjects and baselines are compared on the same queries, so one can be better though their intervals overlap.
    ${intervalCaveat}</p>${overview(contests, results)}${evaluators}`;
}

function coverage({ coverage, skipped }: EvaluatorRecord, contests: Contest[], gate: Gate): Content {
  const sentences = [
    contests.length === 0 && 'It gave no scores.',
    coverage &&
      `It knows ${gate.formatCount(coverage.known)} of ${gate.formatCount(coverage.shared, 'shared concept')}.`,
    skipped.length > 0 && `It had nothing to score in ${listInWords(skipped)}.`,
  ].filter(Boolean);
  return sentences.length > 0 && markup`<p class="quiet">${sentences.join(' ')}</p>`;
}

function curves(contests: Contest[], gate: Gate): Content {
  const figures = learningCurves(contests, gate).map(({ metric, lines }) =>
    plotLines(`${metric} by number of labels`, lines, {
      x: {
        label: 'labelled rows',
        type: 'log',
        ticks: lines[0].points.map(({ x }) => x),
        tickFormat: '.2~s',
      },
      y: { label: metric, zero: !lines.some(({ isBaseline }) => isBaseline) },
    }),
  );
  return figures.length > 0 && markup`<div class="gallery">${figures}</div>`;
}
