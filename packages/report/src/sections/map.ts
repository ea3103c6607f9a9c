import { jsonElement, markup, type Content } from '../html.js';
import type { ConceptMap } from '../map/map-data.js';

/** The frame that the page's script fills. */
export function mapSection(maps: ConceptMap[]): Content {
  if (maps.length === 0) return undefined;
  const options = maps.map(({ embedding }, index) => markup`<option value="${index}">${embedding}</option>`);
  return markup`<p class="quiet"><span id="map-note"></span> Concepts that are neighbours lie close together; longer
      distances mean little. Similarities are cosines of the whole vectors.</p>
    <noscript><p>The map needs JavaScript.</p></noscript>
    <div class="toolbar">
      <div class="search">
        <label for="search">Find a concept</label>
        <input id="search" type="search" placeholder="A code, or words of its name" autocomplete="off" spellcheck="false"
          role="combobox" aria-autocomplete="list" aria-controls="matches" aria-expanded="false">
        <ul id="matches" role="listbox" aria-label="Matching concepts" tabindex="-1" hidden></ul>
      </div>
      <div ${maps.length === 1 && 'hidden'}><label for="embedding">Embedding</label><select id="embedding">${options}</select></div>
      <div><label for="colouring">Colour by</label><select id="colouring"></select></div>
    </div>
    <div class="atlas">
      <div>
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
        <ul id="legend" aria-label="Colours"></ul>
      </div>
      <aside id="concept" class="card" tabindex="-1" aria-live="polite" aria-label="The chosen concept"></aside>
    </div>
    ${jsonElement('maps', maps)}`;
}
