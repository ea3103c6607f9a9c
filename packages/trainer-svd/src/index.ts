import { affinity } from './affinity/affinity.js';
import { informed } from './informed/informed.js';
import { svd } from './svd.js';

export default [affinity, informed, svd] as const;
