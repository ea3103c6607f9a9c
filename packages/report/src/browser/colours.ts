import { remember } from '@medvec/core';
import type { Colouring } from '../map/map-data.js';
import { element } from './dom.js';

/** As many as the styles define. */
const paletteSize = 8;

/** The colour of a class, or of −1 for none, in CSS. */
function colourOf(index: number): string {
  if (index < 0) return 'var(--no-class)';
  // Past the palette, each hue lies a golden angle from the last.
  return index < paletteSize
    ? `var(--class-${index})`
    : `hsl(${(index * 137.5) % 360} 60% ${42 + (index % 3) * 9}%)`;
}

/** The page's colours as they are now, light or dark, in a form that a canvas takes. */
export function currentColours() {
  const styles = getComputedStyle(document.documentElement);
  const resolve = (colour: string) =>
    colour.replace(/^var\((.+)\)$/, (_, name: string) => styles.getPropertyValue(name));
  const classes = new Map<number, string>();
  const [ink, quiet, paper] = ['ink', 'quiet', 'paper'].map((name) => resolve(`var(--${name})`));
  return {
    ink,
    quiet,
    paper,
    ofClass: (index: number) => remember(classes, index, () => resolve(colourOf(index))),
  };
}

export type Colours = ReturnType<typeof currentColours>;

export function swatch(index: number): HTMLElement {
  const dot = element('span', { className: 'swatch' });
  dot.style.background = colourOf(index);
  return dot;
}

export function legendItems({ classes, classOf }: Colouring): HTMLElement[] {
  const items = classes.slice(0, paletteSize).map((name, index) => element('li', {}, swatch(index), name));
  if (classOf.includes(-1)) items.push(element('li', {}, swatch(-1), 'no group'));
  if (classes.length > paletteSize)
    items.push(element('li', {}, 'and smaller groups: choose a concept to see its own'));
  return items;
}
