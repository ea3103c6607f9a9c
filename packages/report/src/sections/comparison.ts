import { countOf, type EvaluatorRecord, type Gate, type Results } from '@medvec/core';
import { markup, table, type Content } from '../html.js';
import { plotScores } from '../plots.js';
import { intervalCaveat, tabulateScores } from '../score-table.js';
import { contestsOf, verdictOf, type Contest } from '../verdicts.js';

/** An evaluator may have a metric for each of a hundred types. */
const metricsInView = 6;

export function comparisonSection(results: Results, gate: Gate): Content {
  const contests = contestsOf(results.scores);
  if (contests.length === 0) return undefined;
  const evaluators = Object.entries(results.evaluators).map(([name, record]) => {
    const cards = contests
      .filter(({ evaluator }) => evaluator === name)
      .map((contest) => card(contest, results, gate));
    const rest = cards.slice(metricsInView);
    return markup`<h3>${name}</h3>${coverage(record, gate)}${cards.slice(0, metricsInView)}
      ${rest.length > 0 && markup`<details><summary>${countOf(rest.length, 'more metric')}</summary>${rest}</details>`}`;
  });
  return markup`<p class="quiet">A line is a 95% interval, and a grey dot is a baseline. Two subjects are compared on
    the same queries, so one can be better though their intervals overlap. ${intervalCaveat}</p>${evaluators}`;
}

function coverage({ coverage, skipped }: EvaluatorRecord, gate: Gate): Content {
  const sentences = [
    coverage &&
      `Its ontology knows ${gate.format(coverage.known)} of ${gate.format(coverage.shared, 'shared concept')}.`,
    skipped.length > 0 && `It had nothing to score in ${skipped.join(', ')}.`,
  ].filter(Boolean);
  return sentences.length > 0 && markup`<p class="quiet">${sentences.join(' ')}</p>`;
}

function card(contest: Contest, { differences }: Results, gate: Gate): Content {
  const { evaluator, metric, scores } = contest;
  const { header, rows } = tabulateScores(scores, gate);
  const [{ covered = {}, lowerIsBetter }] = scores;
  const notes = [
    ...(lowerIsBetter ? ['lower is better'] : []),
    ...Object.entries(covered).map(([what, count]) => `${gate.format(count)} ${what}`),
  ];
  const verdict = verdictOf(contest, differences);
  return markup`<article class="card">
    <h4>${metric} <span class="quiet">${notes.join(', ')}</span></h4>
    ${verdict && markup`<p class="verdict">${verdict}</p>`}
    <div class="side-by-side">
      ${plotScores(scores, 'The scores of the table, with their intervals')}
      ${table(`${evaluator}, ${metric}`, header, rows)}
    </div></article>`;
}
