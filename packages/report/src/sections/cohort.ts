import type { Calibration, Gate, Score } from '@medvec/core';
import { markup, table, withCode, type Content } from '../html.js';
import { plotLines } from '../plots.js';

const mostCurves = 6;

/** For one evaluator's scores: how its cohort came about, and whether its models' risks can be believed. */
export function cohortFigures(scores: Score[], gate: Gate): Content {
  return [attritionOf(scores, gate), calibrationOf(scores)];
}

function attritionOf(scores: Score[], gate: Gate): Content {
  const { evaluator, attrition } = scores.find((score) => score.attrition) ?? {};
  if (!attrition) return undefined;
  const rows = attrition.map(({ step, rows }) => [withCode(step), gate.format(rows)]);
  return markup`<h4>Who is in the cohort</h4>
    <p class="quiet">Each line keeps some of the rows above it, of training and held-out patients together.</p>
    ${table(`${evaluator}: attrition`, ['step', 'rows left'], rows, { figuresFrom: 1 })}`;
}

function calibrationOf(scores: Score[]): Content {
  const models = scores.flatMap(({ subject, calibration, tooSmall }) =>
    calibration && !tooSmall ? { subject, ...calibration } : [],
  );
  if (models.length === 0) return undefined;
  const rows = models.map(({ subject, slope, intercept }) => [
    subject,
    inHundredths(slope),
    inHundredths(intercept),
  ]);
  return markup`<h4>Calibration</h4>
    <p class="quiet">Risks that can be taken at face value have a slope of 1 and an intercept of 0. A lower slope means
      that they are too extreme, and a negative intercept that they are too high.</p>
    <div class="gallery">${plotRisks(models.filter(({ bins }) => bins.length > 1).slice(0, mostCurves))}
      ${table(`${scores[0].evaluator}: calibration`, ['subject', 'slope', 'intercept'], rows)}</div>`;
}

function plotRisks(models: ({ subject: string } & Calibration)[]): Content {
  if (models.length === 0) return undefined;
  // A bin's size is not shown, and two figures of its share are too few to tell it.
  const rough = (share: number) => Number(share.toPrecision(2));
  const lines = models.map(({ subject, bins }) => ({
    name: subject,
    points: bins.map(({ rows, cases, predicted }) => ({ x: rough(predicted), y: rough(cases / rows) })),
  }));
  const end = Math.max(...lines.flatMap(({ points }) => points.flatMap(({ x, y }) => [x, y])));
  const ideal = { name: 'ideal', isBaseline: true, points: [0, end].map((risk) => ({ x: risk, y: risk })) };
  return plotLines('Observed against predicted risk', [...lines, ideal], {
    x: { label: 'predicted risk', domain: [0, end], tickFormat: '~%' },
    y: { label: 'cases', domain: [0, end], tickFormat: '~%' },
  });
}

function inHundredths(value: number): string {
  return (Math.round(100 * value) / 100).toFixed(2);
}
