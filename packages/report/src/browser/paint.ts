import type { Colouring } from '../map/map-data.js';
import { currentColours, type Colours } from './colours.js';
import type { Concepts } from './concepts.js';

export type Point = [x: number, y: number];

export interface Scene {
  concepts: Concepts;
  colouring: Colouring;
  chosen: number | undefined;
}

export interface Viewport {
  width: number;
  height: number;
  zoom: number;
  place: (concept: number) => Point;
}

const lineHeight = 15;

export function paint(
  pen: CanvasRenderingContext2D,
  { concepts, colouring, chosen }: Scene,
  viewport: Viewport,
): void {
  const { width, height, zoom, place } = viewport;
  const colours = currentColours();
  const visible = [...concepts.keys.keys()].filter((concept) => {
    const [x, y] = place(concept);
    return x >= 0 && x <= width && y >= 0 && y <= height;
  });
  const radius = Math.min(5, Math.max(1.1, Math.sqrt((zoom * width * height) / concepts.keys.length) / 5));
  const dot = (concept: number, size: number) => {
    pen.fillStyle = colours.ofClass(colouring.classOf[concept]);
    const [x, y] = place(concept);
    // So small a square looks like a disc, and is far quicker to paint.
    if (size < 1.5) return pen.fillRect(x - 0.9 * size, y - 0.9 * size, 1.8 * size, 1.8 * size);
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fill();
  };

  pen.fillStyle = colours.paper;
  pen.fillRect(0, 0, width, height);
  pen.globalAlpha = chosen === undefined ? 0.8 : 0.4;
  for (const concept of visible) if (colouring.classOf[concept] < 0) dot(concept, radius);
  for (const concept of visible) if (colouring.classOf[concept] >= 0) dot(concept, radius);

  pen.globalAlpha = 1;
  pen.strokeStyle = colours.ink;
  const near =
    chosen === undefined ? [] : concepts.neighbourhoods(chosen).flatMap(({ neighbours }) => neighbours);
  const marked = chosen === undefined ? [] : [chosen, ...near.map(({ concept }) => concept)];
  for (const concept of marked.toReversed()) {
    dot(concept, concept === chosen ? 7.5 : 4.5);
    pen.lineWidth = concept === chosen ? 2.5 : 1;
    pen.stroke();
  }
  writeNames(pen, concepts, marked, visible.slice(0, 600), viewport, colours);
}

/** Names the marked concepts and then the commonest in view, leaving out any that would crowd another. */
function writeNames(
  pen: CanvasRenderingContext2D,
  concepts: Concepts,
  marked: number[],
  others: number[],
  viewport: Viewport,
  { ink, quiet, paper }: Colours,
): void {
  const written: { left: number; right: number; y: number }[] = [];
  // A name must fit on one side of the middle, or it would cover the chosen concept.
  const tooLong = viewport.width < 500 ? /^(.{17}).{2,}$/su : /^(.{27}).{2,}$/su;
  Object.assign(pen, { textBaseline: 'middle', lineJoin: 'round', lineWidth: 5, strokeStyle: paper });
  for (const concept of new Set([...marked, ...others])) {
    const isMarked = marked.includes(concept);
    pen.font = `${isMarked ? 600 : 400} 12px system-ui, sans-serif`;
    const name = concepts.name(concept).replace(tooLong, '$1…');
    const [x, y] = viewport.place(concept);
    const [width, offset] = [pen.measureText(name).width, isMarked ? 12 : 7];
    // A name that would run off the right edge goes on the left.
    const left = x + offset + width <= viewport.width ? x + offset : Math.max(2, x - offset - width);
    const right = left + width;
    const gap = isMarked ? 0 : 22;
    const crowds = (other: (typeof written)[number]) =>
      left < other.right + gap && other.left < right + gap && Math.abs(other.y - y) < lineHeight + gap;
    if (
      x < 0 ||
      x > viewport.width ||
      y < lineHeight ||
      y > viewport.height - lineHeight ||
      written.some(crowds)
    )
      continue;
    written.push({ left, right, y });
    pen.fillStyle = isMarked || marked.length === 0 ? ink : quiet;
    pen.strokeText(name, left, y);
    pen.fillText(name, left, y);
  }
}
