import type { Results } from '@medvec/core';
import { drawMap, type DrawnEmbedding, type Groupings } from './map/draw-map.js';
import type { MapServices } from './map/neighbours.js';
import { rankEmbeddings } from './scores/contests.js';

export interface ReportContent {
  results: Results;
  /** The embeddings to draw a map of, by name. */
  embeddings: ReadonlyMap<string, DrawnEmbedding>;
  groupings: Groupings;
}

/** The whole report, as the text of one HTML file that needs no network. */
export async function renderReport(
  { results, embeddings, groupings }: ReportContent,
  services: MapServices,
): Promise<string> {
  const maps = [];
  for (const [name, drawn] of embeddings) maps.push(await drawMap(name, drawn, groupings, services));
  // The plotting library takes longer to load than most commands take to run.
  const { renderPage } = await import('./page.js');
  return renderPage(results, maps);
}

/** The two that do best, so that their neighbours can be set side by side. */
export function leadingEmbeddings(results: Results): string[] {
  return rankEmbeddings(results).slice(0, 2);
}
