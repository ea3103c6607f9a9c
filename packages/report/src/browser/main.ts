import { remember } from '@medvec/core';
import type { ConceptMap } from '../map/map-data.js';
import { Address } from './address.js';
import { Chart } from './chart.js';
import { ignoreSecondClicks, showCodeList } from './code-list.js';
import { legendItems } from './colours.js';
import type { Actions } from './concept-row.js';
import { Concepts } from './concepts.js';
import { caption, details } from './details.js';
import { byId } from './dom.js';
import type { Point, Scene } from './paint.js';
import { reveal, revealConcept } from './reveal.js';
import { connectSearch } from './search-box.js';
import { explainStrayLink } from './stray-link.js';
import { wholeMap, type Camera, type View } from './view.js';

const canvas = byId<HTMLCanvasElement>('canvas');
const [embeddingMenu, besideMenu, colouringMenu] = ['embedding', 'beside', 'colouring'].map(
  byId<HTMLSelectElement>,
);
const panel = byId('concept');
const tooltip = byId('tooltip');

const embeddings = Array.from(embeddingMenu.options, ({ value }) => value);
const unpacked = new Map<string, Concepts>();
const address = new Address({ show, reveal });
const scene = sceneOf(address.view);
const chart = new Chart(canvas, scene, { choose, hover, move: (camera) => address.amend({ camera }) });
const actions: Actions = { visit, tick };

/** A map is unpacked when it is first wanted, so that many open as fast as one. */
function conceptsOf(embedding: string): Concepts {
  return remember(
    unpacked,
    embedding,
    () => new Concepts(JSON.parse(byId(`map:${embedding}`).textContent) as ConceptMap),
  );
}

function sceneOf(view: View): Scene {
  const concepts = conceptsOf(embeddings.includes(view.embedding) ? view.embedding : embeddings[0]);
  const colouring = concepts.colourings.find(({ name }) => name === view.colouring) ?? concepts.colourings[0];
  return { concepts, colouring, chosen: onMap(concepts, view.concept) };
}

function onMap(concepts: Concepts, key: string): number | undefined {
  const concept = key ? concepts.placeOf(key) : undefined;
  return concept !== undefined && concepts.hasNeighbours(concept) ? concept : undefined;
}

/** Everything is drawn from the view, so the controls and the map cannot disagree. */
function show(view: View): void {
  const { concepts, colouring } = Object.assign(scene, sceneOf(view));
  const isComparing = embeddings.includes(view.beside) && view.beside !== concepts.embedding;
  embeddingMenu.value = concepts.embedding;
  besideMenu.value = isComparing ? view.beside : '';
  for (const option of besideMenu.options) option.disabled = option.value === concepts.embedding;
  colouringMenu.replaceChildren(...concepts.colourings.map(({ name }) => new Option(name, name)));
  colouringMenu.value = colouring.name;
  byId('map-note').textContent = concepts.description;
  explainStrayLink([view.embedding, view.beside], embeddings);
  byId('legend').replaceChildren(...legendItems(colouring));
  byId('atlas').classList.toggle('comparing', isComparing);

  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren(
    ...details(view.concept, scene, isComparing ? conceptsOf(view.beside) : undefined, actions),
  );
  panel.scrollTop = 0;
  // The button that had the focus is gone.
  if (hadFocus) panel.focus({ preventScroll: true });
  showTicked(view.ticked);
  tooltip.hidden = true;
  chart.look(view.camera ?? closeUp(scene));
}

function closeUp({ concepts: { keys, positions }, chosen }: Scene, least = 1): Camera {
  if (chosen === undefined) return wholeMap;
  return {
    x: positions[2 * chosen],
    y: positions[2 * chosen + 1],
    zoom: Math.max(least, Math.sqrt(keys.length) / 10),
  };
}

function showTicked(keys: string[]): void {
  const labelOf = (key: string) =>
    embeddings.reduce((label, name) => label || conceptsOf(name).labelOf(key), '');
  showCodeList(
    keys.map((key) => ({ key, label: labelOf(key) })),
    actions,
  );
}

/** Leaves the map where it is. */
function choose(concept: number | undefined): void {
  const key = concept === undefined ? '' : scene.concepts.keys[concept];
  if (key !== address.view.concept)
    address.go({ concept: key, camera: address.view.camera ?? closeUp(scene) });
  revealConcept();
}

/** Brings the concept to the middle, and zooms out no further than the reader has. */
function visit(concept: string): void {
  const { camera } = address.view;
  address.go({
    concept,
    camera: camera && closeUp({ ...scene, chosen: onMap(scene.concepts, concept) }, camera.zoom),
  });
  revealConcept();
}

function tick(key: string, isTicked: boolean): void {
  const others = address.view.ticked.filter((other) => other !== key);
  const ticked = isTicked ? [...others, key] : others;
  address.amend({ ticked });
  showTicked(ticked);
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
  // To choose the embedding that is being compared swaps the two.
  const beside = besideMenu.value === embeddingMenu.value ? scene.concepts.embedding : besideMenu.value;
  address.go({ embedding: embeddingMenu.value, beside, camera: undefined });
};
besideMenu.onchange = () => address.go({ beside: besideMenu.value });
colouringMenu.onchange = () => address.go({ colouring: colouringMenu.value });
byId('zoom-in').onclick = () => chart.zoomBy(2);
byId('zoom-out').onclick = () => chart.zoomBy(0.5);
byId('zoom-reset').onclick = () => chart.showAll();
byId('clear').onclick = () => {
  byId('code-list').focus();
  address.go({ ticked: [] });
  byId('cleared').hidden = false;
};
byId('restore').onclick = () => {
  byId('code-list').focus();
  history.back();
};
ignoreSecondClicks();
connectSearch(scene, (concept) => visit(scene.concepts.keys[concept]));
address.open();
