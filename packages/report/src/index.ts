export { describeBags, describeSummary, tabulateData } from './data-tables.js';
export type { Groupings } from './map/draw-map.js';
export { packEvidence, type PairEvidence } from './map/evidence.js';
export { listedPairs } from './map/neighbours.js';
export { leadingEmbeddings, renderReport } from './render-report.js';
export { codeBookNotes } from './scores/code-book.js';
export { contestsOf, headlinesOf } from './scores/contests.js';
export { intervalCaveat, tabulateScores } from './scores/score-table.js';
export { baselineVerdict, verdictOf } from './scores/verdicts.js';
