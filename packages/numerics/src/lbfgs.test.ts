import { expect, test } from 'vitest';
import { minimise } from './lbfgs.js';

test('finds the bottom of a bowl whose curvatures differ a thousandfold', async () => {
  const curvatures = [1, 10, 100, 1000];
  const bowl = (point, gradient) =>
    curvatures.reduce((loss, curvature, at) => {
      gradient[at] = curvature * (point[at] - at);
      return loss + (gradient[at] * (point[at] - at)) / 2;
    }, 0);
  const bottom = await minimise(bowl, new Float64Array(4).fill(5), 40);
  bottom.forEach((value, at) => expect(value).toBeCloseTo(at, 4));
});
