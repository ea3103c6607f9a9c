import { conceptualSimilarity } from './conceptual-similarity.js';
import { decoys } from './decoys.js';
import { groupRelatedness } from './group-relatedness.js';
import { pairAuc } from './pair-auc.js';
import { pairRelatedness } from './pair-relatedness.js';
import { ratingCorrelation } from './rating-correlation.js';
import { statisticalPower } from './statistical-power.js';

export default [
  groupRelatedness,
  pairRelatedness,
  conceptualSimilarity,
  statisticalPower,
  pairAuc,
  ratingCorrelation,
  decoys,
] as const;
