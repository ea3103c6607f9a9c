import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { backpropagate, fitLinear, fitNetwork } from './fit-reranker.js';
import { probabilitiesOf } from './reranker.js';

const random = new Random('cases');
const draw = (length) => Array.from({ length }, () => 2 * random.float() - 1);

test('the gradient matches finite differences', () => {
  const reranker = { linear: draw(3), hidden: [draw(4), draw(4), draw(4)] };
  const heldOut = { shortlist: { concepts: [...Array(12).keys()], evidence: draw(24) }, concept: 2 };
  const zeros = () => ({ linear: [0, 0, 0], hidden: reranker.hidden.map(() => [0, 0, 0, 0]) });
  const slopes = zeros();
  const loss = backpropagate(heldOut, reranker, slopes);
  [reranker.linear, ...reranker.hidden].forEach((weights, row) =>
    weights.forEach((weight, at) => {
      weights[at] += 1e-6;
      expect([slopes.linear, ...slopes.hidden][row][at]).toBeCloseTo(
        (backpropagate(heldOut, reranker, zeros()) - loss) / 1e-6,
        4,
      );
      weights[at] = weight;
    }),
  );
});

test('the hidden layer learns a rule that no linear weights can state', async () => {
  // The right candidate is the one whose two numbers lie closer together.
  const cases = Array.from({ length: 1200 }, () => {
    const evidence = draw(4);
    const concept = Number(Math.abs(evidence[0] - evidence[1]) > Math.abs(evidence[2] - evidence[3]));
    return { shortlist: { concepts: [0, 1], evidence }, concept };
  });
  const host = { random: (purpose) => new Random(purpose), pause: async () => {} };
  const accuracyOf = async (fit) => {
    const reranker = await fit(cases.slice(400), Array(3).fill({ mean: 0, deviation: 2 }), host);
    return (
      cases
        .slice(0, 400)
        .filter(({ shortlist, concept }) => probabilitiesOf(shortlist, reranker)[concept] > 0.5).length / 400
    );
  };
  expect(await accuracyOf(fitLinear)).toBeLessThan(0.6);
  expect(await accuracyOf(fitNetwork)).toBeGreaterThan(0.9);
});
