import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEmbedding } from 'medvec/plugin';
import { checkPlugin, startPlugin } from 'medvec/testing';
import reciprocity from './reciprocity.js';

test('conforms', () => checkPlugin(reciprocity));

test('counts the neighbours that are mutual', async (context) => {
  const { product, close } = await startPlugin(reciprocity, { k: 1 });
  context.after(close);
  // a and b are nearest to each other. c is nearest to b, which does not return it.
  const embedding = createEmbedding(['a', 'b', 'c'], Float32Array.of(1, 0, 1, 0.1, 0, 1), 2);
  const [{ queries }] = await product.evaluate(embedding);
  assert.deepEqual(queries.values, [1, 1, 0]);
});
