import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { project } from '../../../../src/experiments.fixtures.js';
import { codeVersion } from './code-version.js';

const files = {
  'plugin.mjs': "import './direct.mjs'; import 'library'; new URL('./table.csv', import.meta.url);",
  'direct.mjs': "await import('./indirect.cjs');",
  'indirect.cjs': "require('./required');",
  'required.js': '',
  'table.csv': '',
  'node_modules/library/index.js': '',
  'unrelated.mjs': '',
};

test.each(Object.keys(files))('a version follows all that a plugin reaches, and no more: %s', (changed) => {
  const { at, write } = project(files);
  const version = () => codeVersion(pathToFileURL(at('plugin.mjs')).href, () => true);
  const before = version();
  write({ [changed]: `${files[changed]} ` });
  expect(version() === before).toBe(changed === 'unrelated.mjs');
});
