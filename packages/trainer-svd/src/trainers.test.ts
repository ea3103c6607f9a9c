import { describe, expect, test } from 'vitest';
import trainers from './index.js';
import { shareInTopic, sourceOf, start, topicBags } from './training.fixtures.js';

describe.each(trainers)('$name', (plugin) => {
  const source = sourceOf(topicBags());

  test('recovers planted topics', async () => {
    const embedding = await start(plugin, { dimensions: 12 }).train([source]);
    expect(embedding.vectors.shape).toEqual([96, 12]);
    expect(shareInTopic(embedding)).toBe(1);
  });
});
