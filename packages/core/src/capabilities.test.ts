import { expect, test } from 'vitest';
import { requireCapability } from './capabilities.js';

const source = { name: 'sites', graph: async () => {}, labels: async () => new Map() };

test.each(['counts', 'names'])('a source that gives %s is handed back', (capability) => {
  expect(requireCapability(source, capability)).toBe(source);
});

test.each([
  ['bags', 'holds only counts'],
  ['patients', "gives no patients' events"],
  ['sharing', 'does not tell patients apart'],
])('a source with no %s is named, with what it lacks and the option at fault', (capability, lack) => {
  const error = { message: expect.stringContaining(`The source "sites" ${lack}`), option: ['source'] };
  expect(() => requireCapability(source, capability, ['source'])).toThrow(expect.objectContaining(error));
});
