import { affinity } from './affinity.js';
import { svd } from './svd.js';

export default [affinity, svd] as const;
