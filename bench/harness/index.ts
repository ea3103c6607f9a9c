export { median, type Bench } from './bench.js';
export { ours, peer, type Entrant, type Figures } from './entrant.js';
export { timed } from './timed.js';
