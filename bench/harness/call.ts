// Calls one export of a benchmark, and writes what it returned and what it cost.

import { readFileSync, writeFileSync } from 'node:fs';
import type { Figures } from './entrant.js';
import { timed } from './timed.js';

const [module, name, request, answer] = process.argv.slice(2);
const exported = (await import(module)) as Record<string, (input: unknown) => Promise<Figures | undefined>>;
const input: unknown = JSON.parse(readFileSync(request, 'utf8'));

const { value, ...cost } = await timed(() => exported[name](input));
writeFileSync(
  answer,
  JSON.stringify({ ...cost, peakBytes: 1024 * process.resourceUsage().maxRSS, ...value }),
);
