import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { oneAhead } from './one-ahead.js';

test('an item is under way while the one before is used, and no two are under way at once', async () => {
  const events = [];
  const start = async (item) => {
    events.push(`start ${item}`);
    await setImmediate();
    events.push(`end ${item}`);
    return item;
  };
  for await (const item of oneAhead('abc', start)) events.push(`use ${item}`);
  expect(events.join(', ')).toBe('start a, end a, start b, use a, end b, start c, use b, end c, use c');
});

test('a failure comes in its turn, and not at all to a caller who has left', async () => {
  const start = (item) => (item === 'b' ? Promise.reject(new Error('No b.')) : Promise.resolve(item));
  const [all, left] = [oneAhead('abc', start), oneAhead('abc', start)];
  expect((await all.next()).value).toBe('a');
  await expect(all.next()).rejects.toThrow('No b.');
  await left.next();
  expect(await left.return()).toMatchObject({ done: true });
});
