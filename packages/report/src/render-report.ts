import type { Embedding, Results } from '@medvec/core';
import { drawMap, type Groupings, type MapServices } from './map/draw-map.js';
import { contestsOf } from './verdicts.js';

export interface ReportContent {
  results: Results;
  /** The embeddings to draw a map of, by name. */
  embeddings: ReadonlyMap<string, Embedding>;
  groupings: Groupings;
}

/** The whole report, as the text of one HTML file that needs no network. */
export async function renderReport(
  { results, embeddings, groupings }: ReportContent,
  services: MapServices,
): Promise<string> {
  const maps = [];
  for (const [name, embedding] of embeddings) maps.push(await drawMap(name, embedding, groupings, services));
  // The plotting library takes longer to load than most commands take to run.
  const { renderPage } = await import('./page.js');
  return renderPage(results, maps);
}

/** The embedding that comes first in the most scores, as a list of one, or of none if there is no embedding. */
export function leadingEmbedding({ embeddings, scores, evaluators }: Results): string[] {
  const winners = contestsOf(scores)
    .filter(({ evaluator }) => evaluators[evaluator].coverage)
    .map((contest) => contest.scores[0].subject);
  const wins = (name: string) => winners.filter((winner) => winner === name).length;
  return Object.keys(embeddings)
    .sort((a, b) => wins(b) - wins(a))
    .slice(0, 1);
}
