import { jsonElement, markup, type Content } from '../html.js';
import type { ConceptMap } from '../map/map-data.js';

/** The frame that the page's script fills. The address holds the view, so the browser must not restore the controls. */
export function mapSection(maps: ConceptMap[], embeddingNames: string[]): Content {
  if (maps.length === 0) return undefined;
  const options = maps.map(({ embedding }) => markup`<option value="${embedding}">${embedding}</option>`);
  const evidence =
    maps.some(({ neighbours }) => neighbours.some(({ both }) => both)) &&
    markup`Under each neighbour are its patients in training, and those who had both concepts in one bag, such as one visit or one
      month. Concepts can be alike and yet seldom occur together, as two statins do.`;
  const menu = (id: string, label: string, items: Content, isHidden: boolean) =>
    markup`<div ${isHidden && 'hidden'}><label for="${id}">${label}</label><select id="${id}" autocomplete="off">${items}</select></div>`;
  return markup`<p id="map-note" class="quiet"></p>
    <noscript><p>The map needs JavaScript.</p></noscript>
    <div class="toolbar">
      <div class="search">
        <label for="search">Find a concept</label>
        <input id="search" type="search" placeholder="A code, or words of its name" autocomplete="off" spellcheck="false"
          role="combobox" aria-autocomplete="list" aria-controls="matches" aria-expanded="false">
        <ul id="matches" role="listbox" aria-label="Matching concepts" tabindex="-1" hidden></ul>
      </div>
      ${menu('embedding', 'Embedding', options, maps.length === 1)}
      ${menu('beside', 'Compare with', [markup`<option value="">nothing</option>`, options], maps.length === 1)}
      ${menu('colouring', 'Colour by', [], false)}
    </div>
    <div id="atlas">
      <div>
        <p id="stray-link" class="notice" role="status" hidden></p>
        <div class="chart">
          <canvas id="canvas" tabindex="0" role="application"
            aria-label="Map of concepts. Arrow keys move, plus and minus zoom, 0 shows all, Enter picks the concept in the middle."></canvas>
          <div class="zoom">
            <button id="zoom-in" aria-label="Zoom in">+</button>
            <button id="zoom-out" aria-label="Zoom out">−</button>
            <button id="zoom-reset" aria-label="Show all">All</button>
          </div>
          <div id="tooltip" role="tooltip" hidden></div>
        </div>
        <ul id="legend" class="legend" aria-label="Colours"></ul>
      </div>
      <aside id="concept" class="card" tabindex="-1" aria-live="polite" aria-label="The chosen concept"></aside>
    </div>
    <p class="quiet">Neighbours lie close together on the map, but longer distances mean little. The figure beside a
      neighbour is the cosine of the two vectors, which is 0 for unrelated concepts and at most 1. ${evidence}</p>
    <div id="code-list" class="card" tabindex="-1">
      <h3>Code list</h3>
      <p class="quiet">Tick concepts to add them. <code>medvec expand VECTORS --seeds code-list.csv</code> finds more like them.</p>
      <ul id="ticked" aria-label="Code list"></ul>
      <div class="toolbar"><button id="download">Download CSV</button><button id="clear">Clear the list</button></div>
      <p id="cleared" role="status" hidden>The list was cleared. <button id="restore">Restore it</button></p>
    </div>
    ${jsonElement('embedding-names', embeddingNames)}
    ${maps.map((map) => jsonElement(`map:${map.embedding}`, map))}`;
}
