import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Transport } from './transport.js';

/** Splits both sides into as many equal units, and tries every way of pairing them, by subsets. */
function byEveryPairing(rows) {
  const [sources, sinks] = [rows.length, rows[0].length];
  let units = sources;
  while (units % sinks !== 0) units += sources;
  const best = new Float64Array(1 << units).fill(Infinity, 1);
  best.forEach((_, taken) => {
    const row = rows[Math.floor((taken.toString(2).replaceAll('0', '').length * sources) / units)];
    for (let unit = 0; unit < units; unit++) {
      const next = taken | (1 << unit);
      if (next !== taken)
        best[next] = Math.min(best[next], best[taken] + row[Math.floor((unit * sinks) / units)]);
    }
  });
  return best.at(-1) / units;
}

const transportFor = (rows) => new Transport(Float64Array.from(rows.flat()), rows[0].length);
const sized = (item, length) => fc.array(item, { minLength: length, maxLength: length });
const problems = fc
  .constantFrom([1, 1], [1, 5], [4, 1], [2, 3], [3, 2], [2, 5], [3, 4], [4, 3], [6, 4], [3, 9], [8, 8])
  .chain(([sources, sinks]) =>
    sized(
      sized(
        fc.oneof(
          fc.nat(3),
          fc.nat(999).map((cost) => cost / 333),
        ),
        sinks,
      ),
      sources,
    ),
  );

test('the cost is the least of any pairing, and the flow moves every share', () => {
  fc.assert(
    fc.property(problems, (rows) => {
      const transport = transportFor(rows);
      expect(transport.solve([...rows.keys()])).toBeCloseTo(byEveryPairing(rows), 10);
      const flow = rows.map((row, i) => row.map((_, j) => transport.flow[i * row.length + j]));
      const sum = (values) => values.reduce((a, b) => a + b);
      expect(new Set(flow.map(sum))).toEqual(new Set([rows[0].length]));
      expect(new Set(rows[0].map((_, j) => sum(flow.map((row) => row[j]))))).toEqual(new Set([rows.length]));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('on a line it is the area between the two distributions, and a limit gives up only above it', () => {
  const points = fc.array(fc.nat(99), { minLength: 1, maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(points, points, (xs, ys) => {
      const below = (values, at) => values.filter((value) => value <= at).length / values.length;
      let area = 0;
      for (let at = 0; at < 100; at++) area += Math.abs(below(xs, at) - below(ys, at));
      const transport = transportFor(xs.map((x) => ys.map((y) => Math.abs(x - y))));
      expect(transport.solve([...xs.keys()], area + 1e-9)).toBeCloseTo(area, 9);
      expect(transport.solve([...xs.keys()], area - 1e-9)).toBe(Infinity);
    }),
    { seed: 1, numRuns: 100 },
  );
});
