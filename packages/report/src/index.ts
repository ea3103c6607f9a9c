export { describeBags, describeSummary, tabulateData } from './data-tables.js';
export type { Groupings } from './map/draw-map.js';
export { leadingEmbedding, renderReport } from './render-report.js';
export { intervalCaveat, tabulateScores } from './score-table.js';
export { contestsOf, verdictOf } from './verdicts.js';
