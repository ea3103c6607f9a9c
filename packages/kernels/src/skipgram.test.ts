import { describe, expect, onTestFinished, test } from 'vitest';
import { createKernels } from './kernels.js';
import { SkipgramModel } from './skipgram.js';
import { largestGap, noise, sameBytes } from './workspace.fixtures.js';

const concepts = 6;
/** Every draw gives concept 5. */
const alwaysFive = Uint32Array.from({ length: 2 * concepts }, (_, i) => (i % 2) * 5);
const evenNoise = Uint32Array.from({ length: 2 * concepts }, (_, i) => i >> 1);
/** For each concept, the inner nodes from the root down, each with the branch taken. */
// prettier-ignore
const paths = [
  [[4, 0], [3, 0]], [[4, 0], [3, 1]], [[4, 1], [2, 0]], [[4, 1], [2, 1], [1, 0]],
  [[4, 1], [2, 1], [1, 1], [0, 0]], [[4, 1], [2, 1], [1, 1], [0, 1]],
];

const losses = {
  'negative sampling': {
    objective: { negatives: 3, pairsPerSet: 4, noise: alwaysFive },
    questions: (context) => [[context, 1], ...Array(3).fill([5, 0])],
  },
  'hierarchical softmax': {
    objective: {
      pathStarts: Uint32Array.of(0, 2, 4, 6, 9, 13, 17),
      pathSteps: Uint32Array.from(paths.flat(), ([node, branch]) => 2 * node + branch),
    },
    questions: (context) => paths[context],
  },
};

function open(shape, { threads = 1, size = 1, signal = undefined } = {}) {
  const kernels = createKernels({ threads, signal });
  onTestFinished(() => kernels.close());
  const usual = { concepts, dimensions: 20, window: 3, wordsPerBatch: 64, mostLoad: 1e9, mostWords: 1 << 16 };
  const model = new SkipgramModel(kernels, { ...usual, tolerance: 0, ...shape });
  for (const [seed, table] of ['inputs', 'outputs'].entries()) {
    model.write(
      table,
      noise(concepts * model.shape.dimensions, seed + 1).map((value) => value * size),
    );
  }
  return model;
}

/** Words as `[concept, before, after]`. */
function sequence(length) {
  const draws = noise(2 * length, 7).map((value) => value + 0.5);
  return Array.from({ length }, (_, i) => {
    const reach = Math.floor(4 * draws[2 * i]);
    return [Math.floor(concepts * draws[2 * i + 1]), Math.min(reach, i), Math.min(reach, length - 1 - i)];
  });
}

function chunk(words, rate, lastRate = rate) {
  const packed = Uint32Array.from(
    words.flatMap(([concept, before, after]) => [concept, before + (after << 16)]),
  );
  return { words: packed, rates: [rate, lastRate], seed: 1 };
}

/** One step of descent, a pair and a question at a time, in float64. */
function plainStep({ inputs, outputs }, dimensions, words, questions, rateAt) {
  const next = { inputs: Float64Array.from(inputs), outputs: Float64Array.from(outputs), loss: 0, pairs: 0 };
  words.forEach(([concept, before, after], position) => {
    for (let other = position - before; other <= position + after; other++) {
      if (other === position) continue;
      next.pairs++;
      for (const [row, answer] of questions(words[other][0])) {
        const [input, output] = [concept * dimensions, row * dimensions];
        let score = 0;
        for (let i = 0; i < dimensions; i++) score += inputs[input + i] * outputs[output + i];
        next.loss += Math.log1p(Math.exp(answer ? -score : score));
        const step = rateAt(position) * (answer - 1 / (1 + Math.exp(-score)));
        for (let i = 0; i < dimensions; i++) {
          next.inputs[input + i] += step * outputs[output + i];
          next.outputs[output + i] += step * inputs[input + i];
        }
      }
    }
  });
  return next;
}

const tablesOf = (model) => ({ inputs: model.read('inputs'), outputs: model.read('outputs') });

function expectSameStep(before, after, expected) {
  for (const table of ['inputs', 'outputs']) {
    const step = largestGap(before[table], expected[table]);
    expect(largestGap(after[table], expected[table])).toBeLessThan(2e-3 * step);
  }
}

describe.each(Object.entries(losses))('%s', (_, { objective, questions }) => {
  test.each([
    [1, 1],
    [20, 1],
    [20, 0.01],
    [301, 1],
    [4096, 0.5],
  ])('matches a plain loop at %i dimensions, on values up to %f', async (dimensions, size) => {
    const model = open({ objective, dimensions }, { size });
    const words = sequence(61);
    const before = tablesOf(model);
    const { loss, pairs } = await model.train(chunk(words, 0.02, 0.004));
    const expected = plainStep(before, dimensions, words, questions, (i) => 0.02 - 0.001 * (i >> 2));
    expectSameStep(before, tablesOf(model), expected);
    expect(pairs).toBe(expected.pairs);
    expect(loss / expected.loss).toBeCloseTo(1, 3);
  });

  test('scores each batch on what the one before left', async () => {
    const model = open({ objective, wordsPerBatch: 32 });
    const words = sequence(32);
    const before = tablesOf(model);
    await model.train(chunk([...words, ...words], 0.05));
    const step = (tables) => plainStep(tables, 20, words, questions, () => 0.05);
    expectSameStep(before, tablesOf(model), step(step(before)));
  });

  test('scores on the old vectors while they are within the tolerance, and on the new once settled', async () => {
    const model = open({ objective, tolerance: 1e9 });
    const words = sequence(32);
    const step = (tables) => plainStep(tables, 20, words, questions, () => 0.05);
    const first = await model.train(chunk(words, 0.05));
    expect(await model.train(chunk(words, 0.05))).toEqual(first);
    model.settle();
    const before = tablesOf(model);
    await model.train(chunk(words, 0.05));
    expectSameStep(before, tablesOf(model), step(before));
  });

  test('does not overflow on vectors that are all alike', async () => {
    const model = open({ objective, dimensions: 2 });
    for (const table of ['inputs', 'outputs'])
      model.write(
        table,
        new Float32Array(12).map((_, i) => -(i % 2)),
      );
    const words = sequence(64);
    const before = tablesOf(model);
    await model.train(chunk(words, 0.01));
    expectSameStep(
      before,
      tablesOf(model),
      plainStep(before, 2, words, questions, () => 0.01),
    );
  });
});

test("scales a row's steps down once they would move its scores by more than the limit", async () => {
  const model = open({ objective: losses['hierarchical softmax'].objective, dimensions: 1, mostLoad: 18.5 });
  model.write('inputs', new Float32Array(concepts).fill(3));
  model.write('outputs', new Float32Array(concepts));
  // Nodes 4 and 3 are each asked 32 times for branch 0, at even odds: steps of 0.5 · 0.5, which add up to 8.
  // Their load is 8 · (3² + ¼) = 74, so a quarter of each is taken.
  await model.train(
    chunk(
      Array(16)
        .fill([
          [0, 0, 1],
          [0, 1, 0],
        ])
        .flat(),
      0.5,
    ),
  );
  expect(largestGap(model.read('outputs'), [0, 0, 0, -2 * 3, -2 * 3, 0])).toBeLessThan(1e-3);
});

test('draws negatives as the alias table says', async () => {
  // Concepts 2 and 3 keep a quarter and a half of their slots, and 4 gets all the rest.
  const table = Uint32Array.of(0, 4, 0, 4, 2 ** 30, 4, 2 ** 31, 4, 0, 4, 0, 4);
  const model = open({
    objective: { negatives: 1000, pairsPerSet: 8, noise: table },
    dimensions: 1,
    wordsPerBatch: 256,
  });
  model.write('inputs', new Float32Array(concepts).fill(1));
  model.write('outputs', new Float32Array(concepts));
  await model.train(
    chunk(
      Array(128)
        .fill([
          [0, 0, 1],
          [0, 1, 0],
        ])
        .flat(),
      2 / 256_000,
    ),
  );
  expect(largestGap(model.read('outputs').subarray(1), [0, -1 / 24, -1 / 12, -7 / 8, 0])).toBeLessThan(0.004);
});

test.each([
  ['negative sampling', { negatives: 5, pairsPerSet: 8, noise: evenNoise }],
  ['hierarchical softmax', losses['hierarchical softmax'].objective],
])('%s gives the same bytes and loss on 1, 2 and 5 threads', async (_, objective) => {
  const words = chunk(sequence(50_000), 0.02);
  const [first, ...others] = await Promise.all(
    [1, 2, 5].map(async (threads) => {
      const model = open({ objective, wordsPerBatch: 224, mostLoad: 2, tolerance: 0.25 }, { threads });
      return { totals: [await model.train(words), await model.train(words)], ...tablesOf(model) };
    }),
  );
  for (const { totals, inputs, outputs } of others) {
    expect(totals).toEqual(first.totals);
    expect(sameBytes(inputs, first.inputs) && sameBytes(outputs, first.outputs)).toBe(true);
  }
});

test('stops in the middle of a chunk', async () => {
  const controller = new AbortController();
  const model = open(
    { objective: losses['negative sampling'].objective },
    { threads: 2, signal: controller.signal },
  );
  const training = model.train(chunk(sequence(50_000), 0.02));
  controller.abort(new Error('Stopped'));
  await expect(training).rejects.toThrow('Stopped');
});
