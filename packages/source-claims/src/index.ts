import { definePlugin } from '@medvec/sdk';
import { checkOptions } from './options/check-options.js';
import { DuckDbSource } from './engines/duckdb/duckdb-source.js';
import { expandOptions } from './options/expand-options.js';
import { filesRead } from './options/files-read.js';
import { ClaimsOptions } from './options/options.js';
import { ClaimsServices } from './services.js';
import { namesCatalogue, SparkSource } from './engines/spark/spark-source.js';

const claims = definePlugin({
  kind: 'source',
  name: 'claims',
  description: 'Coded events, cut into bags by patient and interval.',
  options: ClaimsOptions,
  check: checkOptions,
  expand: expandOptions,
  reads: filesRead,
  volatile: ({ tables = [] }) => namesCatalogue(tables),
  create: (options, container) =>
    new (options.engine?.use === 'spark' ? SparkSource : DuckDbSource)(
      options,
      container.resolve(ClaimsServices),
    ),
});

export default [claims] as const;
export { readPatientRows } from './rows/patient-rows.js';
export { draftExperiment, type Draft } from './init/draft-experiment.js';
export { recordsReader } from './rows/split-records.js';
