import type { ConceptMap } from '../map/map-data.js';
import { Chart } from './chart.js';
import { legendItems } from './colours.js';
import { Concepts } from './concepts.js';
import { caption, details } from './details.js';
import { byId } from './dom.js';
import type { Point, Scene } from './paint.js';
import { connectSearch } from './search-box.js';

const maps = JSON.parse(byId('maps').textContent) as ConceptMap[];
const canvas = byId<HTMLCanvasElement>('canvas');
const embeddingMenu = byId<HTMLSelectElement>('embedding');
const colouringMenu = byId<HTMLSelectElement>('colouring');
const panel = byId('concept');
const tooltip = byId('tooltip');

const scene = sceneOf(maps[embeddingMenu.selectedIndex]);
const chart = new Chart(canvas, scene, { choose, hover });

function sceneOf(map: ConceptMap): Scene {
  const concepts = new Concepts(map);
  const [drawn, total] = [map.keys.length, map.total].map((count) => count.toLocaleString('en-GB'));
  const which = drawn === total ? `The ${total} concepts` : `The commonest ${drawn} of the ${total} concepts`;
  byId('map-note').textContent = `${which} of ${map.embedding}.`;
  colouringMenu.replaceChildren(...concepts.colourings.map(({ name }) => new Option(name)));
  return { concepts, colouring: concepts.colourings[0], chosen: undefined };
}

function choose(concept: number | undefined): void {
  const hadFocus = panel.contains(document.activeElement);
  scene.chosen = concept;
  panel.replaceChildren(...details(scene, visit));
  panel.scrollTop = 0;
  // The button that had the focus is gone.
  if (hadFocus) panel.focus({ preventScroll: true });
  byId('legend').replaceChildren(...legendItems(scene.colouring));
  chart.redraw();
}

function visit(concept: number): void {
  choose(concept);
  chart.centreOn(concept);
}

function hover(concept: number | undefined, [x, y]: Point): void {
  tooltip.hidden = concept === undefined;
  canvas.style.cursor = concept === undefined ? '' : 'pointer';
  if (concept === undefined) return;
  tooltip.replaceChildren(...caption(scene, concept, 'b'));
  tooltip.style.left = `${Math.max(0, Math.min(x + 12, canvas.clientWidth - tooltip.offsetWidth))}px`;
  tooltip.style.top = `${y + 14}px`;
}

embeddingMenu.onchange = () => {
  const key = scene.chosen === undefined ? '' : scene.concepts.keys[scene.chosen];
  Object.assign(scene, sceneOf(maps[embeddingMenu.selectedIndex]));
  chart.showAll();
  const same = scene.concepts.keys.indexOf(key);
  choose(same < 0 ? undefined : same);
};
colouringMenu.onchange = () => {
  scene.colouring = scene.concepts.colourings[colouringMenu.selectedIndex];
  choose(scene.chosen);
};
byId('zoom-in').onclick = () => chart.zoomBy(2);
byId('zoom-out').onclick = () => chart.zoomBy(0.5);
byId('zoom-reset').onclick = () => chart.showAll();
connectSearch(scene, visit);
choose(undefined);
