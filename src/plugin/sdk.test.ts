import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const { exports } = JSON.parse(
  readFileSync(new URL('../../packages/sdk/package.json', import.meta.url), 'utf8'),
);

test.each(Object.keys(exports).map((path) => path.slice(1)))(
  'medvec/plugin%s has all that the built-in plugins can import',
  async (path) => {
    const own = await import('@medvec/sdk' + path);
    expect(Object.keys(await import('medvec/plugin' + path)).sort()).toEqual(Object.keys(own).sort());
  },
);
