import type { Score } from '@medvec/core';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { Markup, markup } from './html.js';

/** A plot that was scaled down for a phone could not be read, so it is drawn for one. */
const widths = { wide: 540, narrow: 320 };

const ink = { mark: 'var(--accent)', quiet: 'var(--quiet)' };

/** Each subject's score and interval, with the baselines beneath. */
export function plotScores(scores: Score[], description: string): Markup {
  const rows = [
    ...scores.map(({ subject, value, interval }) => ({ name: subject, value, interval, colour: ink.mark })),
    ...Object.entries(scores[0].baselines).map(([name, value]) => ({
      name,
      value,
      interval: null,
      colour: ink.quiet,
    })),
  ].map(({ interval, ...row }, y) => ({
    ...row,
    y,
    low: interval?.[0] ?? row.value,
    high: interval?.[1] ?? row.value,
  }));
  const at = (width: number) =>
    draw(description, {
      width,
      height: 34 * rows.length + 36,
      marginTop: 10,
      marginLeft: 14,
      x: { label: null, ticks: 5, nice: true, zero: true },
      y: { type: 'point', axis: null, padding: 0.5 },
      color: { type: 'identity' },
      marks: [
        Plot.text(rows, {
          y: 'y',
          text: 'name',
          frameAnchor: 'left',
          dy: -11,
          lineWidth: width / 13,
          textOverflow: 'ellipsis-middle',
        }),
        Plot.ruleY(rows, { y: 'y', stroke: 'var(--line)' }),
        Plot.ruleY(rows, {
          y: 'y',
          x1: 'low',
          x2: 'high',
          stroke: 'colour',
          strokeWidth: 3,
          strokeOpacity: 0.55,
        }),
        Plot.dot(rows, { y: 'y', x: 'value', fill: 'colour', r: 3 }),
      ],
    });
  return markup`<div class="wide">${at(widths.wide)}</div><div class="narrow">${at(widths.narrow)}</div>`;
}

export function plotLoss(loss: number[], description: string): Markup {
  const steps = loss.map((value, index) => ({ step: index + 1, value }));
  return draw(description, {
    width: widths.narrow,
    height: 180,
    marginTop: 24,
    marginBottom: 38,
    marginLeft: 48,
    x: {
      label: 'epoch, or block of samples',
      labelAnchor: 'center',
      labelArrow: false,
      ticks: Math.min(6, loss.length - 1),
      tickFormat: 'd',
    },
    y: { label: 'mean loss', labelArrow: false, grid: true, ticks: 4, nice: true },
    marks: [
      Plot.line(steps, {
        x: 'step',
        y: 'value',
        stroke: ink.mark,
        marker: loss.length <= 30 ? 'dot' : 'none',
      }),
    ],
  });
}

function draw(ariaLabel: string, options: Plot.PlotOptions): Markup {
  const { document } = parseHTML('<!doctype html><html></html>');
  const plot = Plot.plot({ ...options, document, ariaLabel, className: 'plot' });
  plot.setAttribute('role', 'img');
  // Each plot would repeat the same rules, which report.css has.
  plot.querySelector('style')?.remove();
  return new Markup(plot.outerHTML);
}
