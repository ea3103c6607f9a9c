import { expect, test } from 'vitest';
import { sumVotes, voteLanes } from './votes.js';
import { largestGap, noise, openWorkspace, randomMatrix } from './workspace.fixtures.js';

test('sums votes as a plain loop does', () => {
  const workspace = openWorkspace();
  const [texts, classes, room] = [37, 5, 3];
  const cosines = randomMatrix(workspace, voteLanes, texts + 2, 1);
  const votes = {
    counts: workspace.uint32(texts).fill(room).fill(0, 4, 6).fill(1, 9, 20),
    classes: workspace.uint32(noise(texts * room, 2).map((value) => (value + 0.5) * classes)),
    weights: workspace.float32(noise(texts * room, 3)),
  };
  const sums = randomMatrix(workspace, classes, voteLanes, 4);
  sumVotes(workspace, sums, cosines, votes, { linear: 1, square: 2, cube: 3 });

  const expected = new Float64Array(classes * voteLanes);
  for (let query = 0; query < voteLanes; query++) {
    votes.counts.forEach((count, text) => {
      const c = Math.max(0, cosines.data[query * cosines.stride + text]);
      for (let vote = text * room; vote < text * room + count; vote++) {
        expected[votes.classes[vote] * voteLanes + query] +=
          votes.weights[vote] * (c + 2 * c ** 2 + 3 * c ** 3);
      }
    });
  }
  expect(largestGap(sums.data, expected)).toBeLessThan(1e-5);
});
