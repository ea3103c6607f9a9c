import type { Gate, Interval, Results, Score } from '@medvec/core';
import { breakable, markup, withCode, type Content } from '../html.js';
import { isClear, isTooSmall, type Contest } from '../scores/contests.js';
import { caveatsOf, formatValue } from '../scores/score-table.js';
import { againstBaselines, standingOf, verdictOf } from '../scores/verdicts.js';
import { formatInterval, formatScore } from '../wording.js';

/** One metric: what it means, whether the best score is good, and a row for each subject and baseline. */
export function scoreCard(contest: Contest, results: Results, gate: Gate): Content {
  const { evaluator, metric, scores } = contest;
  const [best] = scores;
  const queriesOf = ({ n }: Score) => `${gate.format(n)} queries`;
  const shareQueries = scores.every(({ n }) => n === best.n);
  const notes = [
    best.lowerIsBetter && 'lower is better',
    shareQueries && queriesOf(best),
    ...Object.entries(best.covered ?? {}).map(([what, count]) => `${gate.format(count)} ${what}`),
  ];
  const baselines = !isTooSmall(contest) && againstBaselines(best);
  const verdicts = [
    verdictOf(contest),
    baselines && `At ${formatScore(best.value)}, ${best.subject} is ${baselines}.`,
  ];

  const scale = scaleOf(scores);
  const plot = (value: number, interval: Interval) => plotOn(scale, value, interval);
  const rows = scores.map((score) => {
    const remarks = [caveatsOf(score, contest, results), !shareQueries && queriesOf(score)]
      .filter(Boolean)
      .join('; ');
    return markup`<tr><th scope="row">${breakable(score.subject)}${remarks && markup`<small>${remarks}</small>`}</th>
      <td class="range">${plot(score.value, score.interval)}</td>
      <td class="figure">${formatValue(score)}</td><td class="figure quiet">${formatInterval(score.interval)}</td>
      <td class="quiet">${placing(score, contest)}</td></tr>`;
  });
  const baselineRows = Object.entries(best.baselines).map(
    ([
      name,
      value,
    ]) => markup`<tr class="baseline"><th scope="row">${name}</th><td class="range">${plot(value, null)}</td>
      <td class="figure">${formatScore(value)}</td><td></td><td>${['baseline', baselinePlacing(name, contest)].filter(Boolean).join(', ')}</td></tr>`,
  );
  return markup`<article class="card">
    <h4>${metric} <span class="quiet">${notes.filter(Boolean).join(', ')}</span></h4>
    ${best.meaning && markup`<p class="meaning">${withCode(best.meaning)}</p>`}
    <p class="verdict">${verdicts.filter(Boolean).join(' ')}</p>
    <table class="scores" aria-label="${evaluator}, ${metric}">
      <thead><tr><th scope="col">subject</th>
        <td class="range"><div class="scale">${scale.map((end) => markup`<span>${end}</span>`)}</div></td><th scope="col" class="figure">score</th>
        <th scope="col" class="figure">95% interval</th><th scope="col">${(contest.leads.size > 0 || best.leads) && 'against the best'}</th></tr></thead>
      <tbody>${rows}${baselineRows}</tbody></table></article>`;
}

function placing({ subject }: Score, contest: Contest): string {
  const lead = contest.leads.get(subject);
  if (!lead || isTooSmall(contest)) return '';
  return isClear(lead) ? `worse by ${formatScore(Math.abs(lead.value))}` : 'level';
}

function baselinePlacing(name: string, contest: Contest): string {
  const [best] = contest.scores;
  const lead = best.leads?.[name];
  if (!lead || isTooSmall(contest)) return '';
  const by = formatScore(Math.abs(lead.value));
  return { 'better than': `worse by ${by}`, 'level with': 'level', 'worse than': `better by ${by}` }[
    standingOf(best, name)
  ];
}

type Scale = [least: number, most: number];

/** Round ends that take in nought, all the scores and their baselines. */
function scaleOf(scores: Score[]): Scale {
  const all = [
    0,
    ...Object.values(scores[0].baselines),
    ...scores.flatMap(({ value, interval }) => [value, ...(interval ?? [])]),
  ];
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const step = 10 ** Math.floor(Math.log10(most - least || 1));
  return [Math.floor(least / step), Math.ceil(most / step)].map((steps) =>
    Number((steps * step).toPrecision(6)),
  ) as Scale;
}

function plotOn([least, most]: Scale, value: number, interval: Interval): Content {
  const at = (value: number) => `${((100 * (value - least)) / (most - least || 1)).toFixed(1)}%`;
  return markup`<svg aria-hidden="true"><line class="axis" x2="100%" y1="50%" y2="50%"/>
    <line class="axis" x1="${at(0)}" x2="${at(0)}" y2="100%"/>
    ${interval && markup`<line class="interval" x1="${at(interval[0])}" x2="${at(interval[1])}" y1="50%" y2="50%"/>`}
    <circle cx="${at(value)}" cy="50%" r="3.5"/></svg>`;
}
