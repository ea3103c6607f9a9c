import type { Interval } from '@medvec/core';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { breakable, Markup, markup } from './html.js';

export interface Line {
  name: string;
  isBaseline?: boolean;
  points: { x: number; y: number; interval?: Interval }[];
}

/** A plot that was scaled down for a phone could not be read, so it is drawn for one. */
const width = 330;
const colours = 8;
const mostDots = 30;

/** A figure of lines with their intervals, and a legend unless the only line has no name. */
export function plotLines(title: string, lines: Line[], axes: Record<'x' | 'y', Plot.ScaleOptions>): Markup {
  const colourOf = (index: number) =>
    lines[index].isBaseline ? 'var(--quiet)' : `var(--class-${index % colours})`;
  const marks = lines.flatMap(({ points, isBaseline }, index) => [
    Plot.areaY(
      points.flatMap(({ x, interval }) => (interval ? { x, low: interval[0], high: interval[1] } : [])),
      { x: 'x', y1: 'low', y2: 'high', fill: colourOf(index), fillOpacity: 0.15 },
    ),
    Plot.line(points, {
      x: 'x',
      y: 'y',
      stroke: colourOf(index),
      strokeDasharray: isBaseline ? '5 3' : undefined,
    }),
    Plot.dot(points.length > mostDots ? [] : points, {
      x: 'x',
      y: 'y',
      fill: colourOf(index),
      r: points.length === 1 ? 5 : 2.5,
    }),
  ]);
  const plot = Plot.plot({
    document: parseHTML('<!doctype html><html></html>').document,
    ariaLabel: title,
    className: 'plot',
    width,
    height: 210,
    marginTop: 26,
    marginBottom: 38,
    marginLeft: 48,
    x: { labelAnchor: 'center', labelArrow: false, ticks: 5, ...axes.x },
    y: { labelArrow: false, grid: true, ticks: 4, nice: true, ...axes.y },
    marks,
  });
  plot.setAttribute('role', 'img');
  // Each plot would repeat the same rules, which the page's styles have.
  plot.querySelector('style')?.remove();
  const legend = lines.map(
    ({ name }, index) =>
      name &&
      markup`<li><span class="swatch" style="background: ${colourOf(index)}"></span>${breakable(name)}</li>`,
  );
  return markup`<figure class="card"><figcaption>${breakable(title)}</figcaption>${new Markup(plot.outerHTML)}
    ${legend.some(Boolean) && markup`<ul class="legend">${legend}</ul>`}</figure>`;
}
