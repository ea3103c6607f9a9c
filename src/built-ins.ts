import { readFileSync } from 'node:fs';
import { once } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import patientEvaluators from '@medvec/eval-patients';
import phraseEvaluators from '@medvec/eval-phrases';
import normalisers from '@medvec/normaliser';
import readers from '@medvec/reader-english';
import type { BuiltIns } from '@medvec/runner';
import claims, { recordsReader } from '@medvec/source-claims';
import graph from '@medvec/source-graph';
import text from '@medvec/source-text';
import sgd from '@medvec/trainer-sgd';
import svd from '@medvec/trainer-svd';
import { version } from './version.js';

const plugins = [
  ...claims,
  ...graph,
  ...text,
  ...svd,
  ...sgd,
  ...evaluators,
  ...patientEvaluators,
  ...phraseEvaluators,
  ...normalisers,
  ...readers,
] as const;

export type BuiltInPlugin = (typeof plugins)[number];

export const builtIns: BuiltIns = {
  plugins,
  records: recordsReader,
  version,
  codeVersion: once(
    () => version + readFileSync(new URL('../dist/code-version.txt', import.meta.url), 'utf8'),
  ),
};
