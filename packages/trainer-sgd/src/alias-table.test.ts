import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aliasTable } from './alias-table.js';

test('the table gives each item its share of the weight', () => {
  const weights = fc
    .array(fc.oneof(fc.nat(3), fc.nat(1e9)), { maxLength: 30 })
    .filter((list) => list.some(Boolean));
  const property = fc.property(weights, (list) => {
    const table = aliasTable(Float64Array.from(list));
    const chances = list.map(() => 0);
    list.forEach((_, slot) => {
      const kept = table[2 * slot] / 2 ** 32;
      chances[slot] += kept / list.length;
      chances[table[2 * slot + 1]] += (1 - kept) / list.length;
    });
    const total = list.reduce((sum, weight) => sum + weight);
    list.forEach((weight, item) => expect(chances[item]).toBeCloseTo(weight / total, weight === 0 ? 20 : 8));
  });
  fc.assert(property, { seed: 1 });
});
