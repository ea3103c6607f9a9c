import { createEmbedding, Random } from '@medvec/core';
import { createKernels } from '@medvec/kernels';
import { expect, test } from 'vitest';
import { drawMap } from './draw-map.js';

const unpack = (Kind, base64) => new Kind(Uint8Array.from(Buffer.from(base64, 'base64')).buffer);
const draw = (embedding) =>
  drawMap('e', embedding, new Map(), {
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

test('a single zero vector has a place', async () => {
  expect([
    ...unpack(Float32Array, (await draw(createEmbedding(['A:1'], Float32Array.of(0), 1))).positions),
  ]).toEqual([0.5, 0.5]);
});
