import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Type from 'typebox';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError, NestedPlugin, OneOrMany, Options, Path } from '@medvec/core';
import { matchPaths } from '@medvec/tables';
import { Registry } from './registry.js';
import { documentOfObject, documentOfYaml, faultsError } from './config-document.js';
import { resolveOptions } from './resolve-options.js';

const root = mkdtempSync(join(tmpdir(), 'medvec-test-'));
const folder = join(root, 'claims [2020] (copy)');
mkdirSync(folder);
for (const name of ['a (1).csv', 'a (2).csv', 'b.csv']) writeFileSync(join(folder, name), '');
afterAll(() => rmSync(root, { recursive: true }));

const registry = new Registry();
registry.add({
  kind: 'trainer',
  name: 'skipgram',
  options: Options({
    dimensions: Type.Integer({ default: 100, minimum: 1 }),
    loss: Type.Enum(['softmax', 'sampling'], { default: 'sampling' }),
    codes: Type.Optional(OneOrMany(Type.String())),
    files: Type.Optional(
      OneOrMany(Options({ path: Path('A table.'), header: Type.Boolean({ default: true }) })),
    ),
  }),
  check: ({ dimensions }) => (dimensions === 13 ? [{ option: ['dimensions'], message: 'Unlucky.' }] : []),
  expand(options) {
    if (options.dimensions === 14) throw new InputError('Cannot expand.', { option: ['dimensions'] });
    return options.dimensions === 15 ? { ...options, files: { path: 'b.csv' } } : options;
  },
});
const schema = Options({ trainers: Type.Array(NestedPlugin('trainer')) });

async function resolve(config) {
  const document = typeof config === 'string' ? documentOfYaml(config, 'e.yaml') : documentOfObject(config);
  const { faults } = await resolveOptions(schema, document.value, {
    registry,
    folder,
    typed: document.typed,
  });
  if (faults.length > 0) throw faultsError(document, faults);
  return document.value.trainers;
}

test('every fault is reported at once, by line and column, in the order of the file', async () => {
  const config = `trainers:
  - use: skipgam
  - { use: skipgram, dimension: 3, loss: softmx }
  - use: skipgram
    dimensions: 0
    files: [{ path: absent.csv }, {}]
  - { use: skipgram, dimensions: 13 }
  - { use: skipgram, dimensions: 14 }`;
  const error = await resolve(config).catch((error) => error);
  expect(error.name).toBe('InputError');
  expect(error.message.split('\n\n')).toEqual([
    'e.yaml:2:10  trainers[0].use\n  There is no trainer named "skipgam". Did you mean "skipgram"? Available: skipgram.',
    expect.stringMatching(/^e.yaml:3:33 {2}trainers\[1].dimension\n.*Did you mean "dimensions"/),
    expect.stringMatching(/^e.yaml:3:42 {2}trainers\[1].loss\n.*Did you mean "softmax"/),
    'e.yaml:5:17  trainers[2].dimensions\n  It must be at least 1, but is 0.',
    expect.stringMatching(/^e.yaml:6:21 {2}trainers\[2].files\[0].path\n {2}There is no file/),
    'e.yaml:6:35  trainers[2].files[1]\n  "path" is missing. A table.',
    'e.yaml:7:34  trainers[3].dimensions\n  Unlucky.',
    'e.yaml:8:34  trainers[4].dimensions\n  Cannot expand.',
  ]);
});

test('defaults and absolute paths are filled in, also in what a shorthand expands to', async () => {
  expect(await resolve('trainers: [{ use: skipgram, dimensions: 15 }]')).toEqual([
    {
      use: 'skipgram',
      dimensions: 15,
      loss: 'sampling',
      files: { path: join(folder, 'b.csv'), header: true },
    },
  ]);
});

test('an unquoted code stays as it was typed', async () => {
  const [one, many] = await resolve(
    'trainers: [{ use: skipgram, codes: 250.00 }, { use: skipgram, codes: [0389, 1e5, 9007199254740993] }]',
  );
  expect([one.codes, many.codes]).toEqual(['250.00', ['0389', '1e5', '9007199254740993']]);
});

test('a number in an object, where the digits are already lost, is refused', async () => {
  await expect(resolve({ trainers: [{ use: 'skipgram', codes: 250.0 }] })).rejects.toThrow(
    'Put it in quotes',
  );
});

test('anchors and merge keys work, and the given object is left alone', async () => {
  const merged = await resolve('trainers: [&a { use: skipgram, dimensions: 7 }, { <<: *a, loss: softmax }]');
  expect(merged[1]).toEqual({ use: 'skipgram', dimensions: 7, loss: 'softmax' });
  const config = { trainers: [{ use: 'skipgram' }] };
  await resolve(config);
  expect(config).toEqual({ trainers: [{ use: 'skipgram' }] });
});

test('only * and ? are special in a path', () => {
  expect(matchPaths(join(folder, 'a (?).csv'))).toEqual([
    join(folder, 'a (1).csv'),
    join(folder, 'a (2).csv'),
  ]);
});

test.each([
  ['CR line ends', (text) => text.replaceAll('\n', '\r')],
  ['CRLF line ends', (text) => text.replaceAll('\n', '\r\n')],
  ['no-break spaces', (text) => text.replaceAll(' ', '\u00a0')],
])('a config with %s reads the same', async (_, change) => {
  const config = change('#note\ntrainers:\n  - use: skipgram\n    codes: [a, b]\n');
  expect(await resolve(config)).toMatchObject([{ use: 'skipgram', codes: ['a', 'b'] }]);
});

describe('refuses', () => {
  const laughs = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join(
    '\n',
  );
  test.each([
    ['an empty file', '# nothing yet\n', /e.yaml is empty/],
    ['a repeated key', 'trainers: []\ntrainers: []', /e.yaml:2:1\n.*unique/],
    ['a tab as indentation', 'trainers:\n\t- use: skipgram', /e.yaml:2:1/],
    ['aliases that multiply', `a0: &a0 [x]\n${laughs}`, /1,000 copies/],
    ['an alias that holds itself', 'trainers: &a [*a]', /64 levels|alias/],
    ['deep brackets', '['.repeat(100_000), /64 levels/],
    ['deep lists', '- '.repeat(100_000), /64 levels/],
    [
      '__proto__ as an option',
      'trainers: [{ use: skipgram, __proto__: { dimensions: 1 } }]',
      /no option named "__proto__"/,
    ],
  ])('%s', async (_, config, message) => {
    await expect(resolve(config)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });
});
