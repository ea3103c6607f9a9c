import { createRequire } from 'node:module';
import type * as Api from '@duckdb/node-api';
import type Bindings from '@duckdb/node-bindings';
import { once } from '@medvec/core';

// Both load on first use. `import` would first scan each of their hundred modules for names, which takes longer.
const load = createRequire(import.meta.url);

export const duckDbApi = once(() => load('@duckdb/node-api') as typeof Api);
export const duckDbBindings = once(() => load('@duckdb/node-bindings') as typeof Bindings);
