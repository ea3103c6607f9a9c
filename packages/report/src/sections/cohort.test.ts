import { Gate } from '@medvec/core';
import { expect, test } from 'vitest';
import { markup } from '../html.js';
import { cohortFigures } from './cohort.js';

const figuresOf = (score) =>
  markup`${cohortFigures([{ evaluator: 'p', subject: 'e', ...score }], new Gate())}`.text;
const cellsOf = (html) =>
  [...html.matchAll(/<t[dh][^>]*>(.*?)<\/t[dh]>/g)].map(([, cell]) => cell.replace(/<.*?>/g, ''));

test('a step that loses three rows cannot be worked out from the table of attrition', () => {
  const attrition = [903, 900, 7].map((rows, at) => ({ step: 'abc'[at], rows }));
  expect(cellsOf(figuresOf({ attrition })).slice(2)).toEqual(['a', '900', 'b', '900', 'c', 'fewer than 11']);
});

test('calibration is plotted only from several bins, and not given for too small a cohort', () => {
  const bins = [12, 40].map((cases) => ({ rows: 100, cases, predicted: 0.2 }));
  const calibration = { slope: 0.876, intercept: -0.001, bins };
  expect(cellsOf(figuresOf({ calibration })).slice(3)).toEqual(['e', '0.88', '0.00']);
  expect(figuresOf({ calibration })).toContain('<svg');
  expect(figuresOf({ calibration: { ...calibration, bins: bins.slice(1) } })).not.toContain('<svg');
  expect(figuresOf({ calibration, tooSmall: true })).toBe('');
});
