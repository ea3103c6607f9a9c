import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A package imports only from the floors below its own. */
const floors = [
  ['core', 'kernels'],
  ['tables', 'simulator'],
  ['graphs', 'ontologies'],
  ['vectors'],
  ['sdk'],
  [
    'source-claims',
    'source-graph',
    'source-text',
    'trainer-sgd',
    'trainer-svd',
    'eval-ontology',
    'applications',
    'normaliser',
    'report',
  ],
  ['runner'],
];

const tests = ['**/*.test.ts', '**/*.fixtures.ts', 'integration/**'];

const floorRules = floors.flatMap((floor, level) =>
  floor.map((name) => ({
    files: [`packages/${name}/**`],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: `^(medvec|@medvec/(${floors.slice(level).flat().join('|')}))(/|$)`,
              message: `${name} may import only from the floors below it.`,
            },
            {
              regex: `\\.\\./(${floors.flat().join('|')})/(src|dist)/`,
              message: 'Import a package by its name.',
            },
          ],
        },
      ],
    },
  })),
);

export default defineConfig(
  globalIgnores(['**/dist/', '**/runs/', 'bench/.work/', 'data', 'examples/data']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'bench/**/*.ts', 'packages/*/src/**/*.ts'],
    ignores: tests,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { eqeqeq: ['error', 'smart'], 'no-console': 'error' },
  },
  { files: ['bench/**'], rules: { 'no-console': 'off' } },
  floorRules,
);
