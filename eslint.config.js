import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const packages = readdirSync(new URL('packages', import.meta.url));
const plugins = packages.filter((name) => /^(source-|trainer-|eval-|reader-|normaliser)/.test(name));

/** A package imports only from the floors below its own, and a plugin package only the SDK. */
const floors = [
  ['core', 'kernels'],
  ['codes', 'numerics'],
  ['tables', 'text'],
  ['graphs', 'ontologies', 'simulator'],
  ['vectors'],
  ['sdk'],
  [...plugins, 'code-lists', 'coding', 'patients', 'report'],
  ['config'],
  ['runner'],
];

const tests = ['**/*.test.ts', '**/*.fixtures.ts', 'integration/**'];

const noPlugins = {
  regex: `^@medvec/(${plugins.join('|')})(/|$)`,
  message: 'The runner meets plugins only in its registry.',
};

const unplaced = packages.filter((name) => !floors.flat().includes(name));
if (unplaced.length > 0) throw new Error(`Give ${unplaced.join(', ')} a floor in eslint.config.js.`);

const floorRules = floors.flatMap((floor, level) =>
  floor.map((name) => ({
    files: [`packages/${name}/**`],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            plugins.includes(name)
              ? {
                  regex: '^(medvec|@medvec/(?!sdk(/|$))|tsyringe|typebox)',
                  message:
                    'A built-in plugin uses only what a third party can: @medvec/sdk, which is medvec/plugin.',
                }
              : {
                  regex: `^(medvec|@medvec/(${floors.slice(level).flat().join('|')}))(/|$)`,
                  message: `${name} may import only from the floors below it.`,
                },
            ...(name === 'runner' ? [noPlugins] : []),
            {
              regex: `\\.\\./(${packages.join('|')})/(src|dist)/`,
              message: 'Import a package by its name.',
            },
          ],
        },
      ],
    },
  })),
);

export default defineConfig(
  globalIgnores(['**/dist/', 'build/', '**/runs/', 'bench/.work/', 'data', 'examples/data']),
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
  // AssemblyScript has integers of 64 bits.
  { files: ['packages/kernels/assembly/**'], rules: { 'no-loss-of-precision': 'off' } },
  floorRules,
);
