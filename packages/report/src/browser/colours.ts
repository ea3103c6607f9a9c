import type { Colouring } from '../map/map-data.js';
import { element } from './dom.js';

/** Okabe and Ito's colours, which colour-blind readers can tell apart, and two more. */
const palette = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#7f3c8d', '#8c6d31'];

/** The colour of a class, or of −1 for none. */
export function colourOf(index: number): string {
  // Past the palette, each hue lies a golden angle from the last.
  return index < 0
    ? '#c9ced6'
    : (palette[index] ?? `hsl(${(index * 137.5) % 360} 60% ${38 + (index % 3) * 9}%)`);
}

export function swatch(index: number): HTMLElement {
  const dot = element('span', { className: 'swatch' });
  dot.style.background = colourOf(index);
  return dot;
}

export function legendItems({ classes, classOf }: Colouring): HTMLElement[] {
  const items = classes.slice(0, palette.length).map((name, index) => element('li', {}, swatch(index), name));
  const more = classes.length - items.length;
  if (classOf.includes(-1)) items.push(element('li', {}, swatch(-1), 'no group'));
  if (more > 0)
    items.push(element('li', {}, `and ${more} smaller groups: point at a concept to see its own`));
  return items;
}
