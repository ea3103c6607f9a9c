import { readFileSync } from 'node:fs';
import { once } from '@medvec/core';
import evaluators from '@medvec/eval-ontology';
import patientEvaluators from '@medvec/eval-patients';
import normalisers from '@medvec/normaliser';
import { codeVersion, type BuiltIns } from '@medvec/runner';
import claims from '@medvec/source-claims';
import graph from '@medvec/source-graph';
import text from '@medvec/source-text';
import sgd from '@medvec/trainer-sgd';
import svd from '@medvec/trainer-svd';

const plugins = [
  ...claims,
  ...graph,
  ...text,
  ...svd,
  ...sgd,
  ...evaluators,
  ...patientEvaluators,
  ...normalisers,
] as const;

export type BuiltInPlugin = (typeof plugins)[number];

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')) as {
  version: string;
};

export const builtIns: BuiltIns = {
  plugins,
  version: manifest.version,
  codeVersion: once(
    () => manifest.version + codeVersion(import.meta.url, (name) => /^(\.|@medvec\/)/.test(name)),
  ),
};
