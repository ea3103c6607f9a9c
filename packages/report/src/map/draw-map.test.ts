import { createEmbedding, Random } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { drawMap } from './draw-map.js';
import { packEvidence } from './evidence.js';

const unpack = (Kind, base64) => new Kind(Uint8Array.from(Buffer.from(base64, 'base64')).buffer);
const draw = (embedding, evidence) =>
  drawMap('e', { embedding, evidence }, new Map(), {
    kernels: createKernels({ threads: 1 }),
    signal: new AbortController().signal,
    progress() {},
  });

test('planted clusters stay together on the map', async () => {
  const [size, clusters] = [400, 20];
  const random = new Random('clusters');
  const values = new Float32Array(size * clusters).map(
    (_, at) => 0.3 * random.float() + Number(at % clusters === Math.floor(at / clusters) % clusters),
  );
  const keys = Array.from({ length: size }, (_, row) => `T:${row}`);
  const points = unpack(Float32Array, (await draw(createEmbedding(keys, values, clusters))).positions);

  const distance = (a, b) => Math.hypot(points[2 * a] - points[2 * b], points[2 * a + 1] - points[2 * b + 1]);
  const nearest = (own) =>
    [...keys.keys()]
      .filter((row) => row !== own)
      .reduce((a, b) => (distance(own, a) < distance(own, b) ? a : b));
  expect(keys.filter((_, row) => nearest(row) % clusters === row % clusters).length).toBeGreaterThan(
    0.98 * size,
  );
  expect(points.every((value) => value >= 0 && value <= 1)).toBe(true);
});

test('neighbours are listed by system, with their cosines', async () => {
  const map = await draw(createEmbedding(['A:1', 'A:2', 'B:1'], Float32Array.of(1, 0, 0, 1, 3, 4), 2));
  expect(map.colourings[0]).toMatchObject({ classes: ['A', 'B'], classOf: [0, 0, 1] });
  const { k, concepts, similarities } = map.neighbours[0];
  expect([...unpack(Uint16Array, concepts).subarray(2 * k, 2 * k + 3)]).toEqual([1, 0, 2]);
  expect([...unpack(Int8Array, similarities).subarray(2 * k, 2 * k + 2)]).toEqual([80, 60]);
});

test.each([
  [
    [1, 0, 2],
    [false, true, false],
  ],
  [
    [0, 0, 0],
    [true, true, true],
  ],
])('of the vectors %j, those that are zero have no place', async (values, absent) => {
  const map = await draw(createEmbedding(['A:1', 'A:2', 'A:3'], Float32Array.from(values), 1));
  expect([...unpack(Float32Array, map.positions)].map(Number.isNaN)).toEqual(
    absent.flatMap((is) => [is, is]),
  );
});

test('patients follow their concepts into the order of frequency, and few are masked', async () => {
  const embedding = {
    ...createEmbedding(['A:1', 'A:2', 'A:3'], Float32Array.of(1, 0, 1, 1, 0, 1), 2),
    counts: Float64Array.of(7, 40, 90),
    patients: new Map(Object.entries({ 'A:1': 7, 'A:2': 40 })),
  };
  const map = await draw(embedding, packEvidence({ rows: [1, 2], patients: [29], isBound: [1] }));
  expect(map.patients).toEqual([null, 40, 'fewer than 11']);
  // The first concept is A:3, whose pair with A:1 was not counted.
  expect(map.neighbours[0].both.slice(0, 2)).toEqual([-29, null]);
});
