import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { columnsOf, createKernels, mostWorkspaceBytes, rowsOf } from './index.js';
import { largestGap, noise, openWorkspace, randomMatrix, sameBytes } from './workspace.fixtures.js';

function plainProduct(a, b, { transposeA = false, transposeB = false } = {}) {
  const at = (matrix, i, j, transposed) =>
    matrix.data[transposed ? j * matrix.stride + i : i * matrix.stride + j];
  const [rows, depth] = transposeA ? [a.columns, a.rows] : [a.rows, a.columns];
  const columns = transposeB ? b.rows : b.columns;
  return new Float64Array(rows * columns).map((_, cell) => {
    let sum = 0;
    for (let k = 0; k < depth; k++) {
      sum += at(a, Math.floor(cell / columns), k, transposeA) * at(b, k, cell % columns, transposeB);
    }
    return sum;
  });
}

function randomSparse(workspace, rows, depth, perRow, { ascending }) {
  const draws = noise(rows * perRow, 7).map((value) => Math.floor((value + 0.5) * (depth - 1)));
  for (let row = 0; ascending && row < rows; row++) draws.subarray(row * perRow, (row + 1) * perRow).sort();
  return {
    rowStarts: workspace.uint32(Array.from({ length: rows + 1 }, (_, row) => row * perRow)),
    columns: workspace.uint32(draws),
    values: workspace.float32(noise(draws.length, 8)),
  };
}

describe('dense products', () => {
  const shapes = [[1, 1, 1], [4, 8, 4], [5, 13, 7], [3, 2, 0], [0, 3, 2], [261, 19, 530], [9, 270, 33]]; // prettier-ignore
  test.each(shapes)(
    '%i × %i at depth %i matches a plain loop, either factor transposed',
    async (rows, columns, depth) => {
      const workspace = openWorkspace();
      for (const transposeA of [false, true]) {
        for (const transposeB of [false, true]) {
          const a = randomMatrix(workspace, ...(transposeA ? [depth, rows] : [rows, depth]), 1);
          const b = randomMatrix(workspace, ...(transposeB ? [columns, depth] : [depth, columns]), 2);
          const out = randomMatrix(workspace, rows, columns, 3);
          await workspace.multiply(out, a, b, { transposeA, transposeB });
          expect(largestGap(out.data, plainProduct(a, b, { transposeA, transposeB }))).toBeLessThan(1e-5);
        }
      }
    },
  );

  test('a scaled product adds to a view and leaves the rest alone', () => {
    const workspace = openWorkspace();
    const whole = workspace.matrix(3, 3, [1, 1, 1, 1, 1, 1, 1, 1, 1]);
    const corner = columnsOf(rowsOf(whole, 1, 3), 1, 3);
    const [a, b] = [workspace.matrix(2, 1, [1, 2]), workspace.matrix(1, 2, [3, 4])];
    workspace.multiplySync(corner, a, b, { accumulate: true, scale: -2 });
    expect([...whole.data]).toEqual([1, 1, 1, 1, -5, -7, 1, -11, -15]);
  });

  test('mismatched shapes and foreign arrays are refused', () => {
    const workspace = openWorkspace();
    const square = workspace.matrix(2, 2);
    expect(() => workspace.multiplySync(square, workspace.matrix(2, 3), square)).toThrow('2 × 3 by 2 × 2');
    expect(() => workspace.exp(new Float32Array(4))).toThrow('not allocated in this workspace');
  });
});

test.each([
  { rows: 70, depth: 50, perRow: 3, ascending: true },
  { rows: 300, depth: 9000, perRow: 250, ascending: true },
  { rows: 300, depth: 9000, perRow: 250, ascending: false },
  { rows: 2100, depth: 10, perRow: 0, ascending: true },
])('a sparse product matches a plain loop: %o', async ({ rows, depth, perRow, ascending }) => {
  const workspace = openWorkspace();
  const sparse = randomSparse(workspace, rows, depth, perRow, { ascending });
  const dense = randomMatrix(workspace, depth, 37, 1);
  const expected = new Float64Array(rows * 37);
  sparse.values.forEach((value, entry) => {
    const row = Math.floor(entry / perRow);
    for (let j = 0; j < 37; j++) expected[row * 37 + j] += value * dense.data[sparse.columns[entry] * 37 + j];
  });
  const out = randomMatrix(workspace, rows, 37, 2);
  await workspace.multiplySparse(out, sparse, dense);
  expect(largestGap(out.data, expected)).toBeLessThan(1e-5);
  await workspace.multiplySparse(out, sparse, dense, { accumulate: true });
  expect(
    largestGap(
      out.data,
      expected.map((value) => 2 * value),
    ),
  ).toBeLessThan(2e-5);
});

test.each([1, 40, 1000])('the top %i match a full sort, with ties to the lower index', async (wanted) => {
  const workspace = openWorkspace();
  const wholeNumbers = (rows, seed) =>
    workspace.matrix(
      rows,
      5,
      noise(rows * 5, seed).map((x) => Math.round(x * 6)),
    );
  const [queries, candidates] = [wholeNumbers(9, 1), wholeNumbers(603, 2)];
  const products = plainProduct(queries, candidates, { transposeB: true });
  const { k, indices, scores } = await workspace.topK(queries, candidates, wanted);
  expect(k).toBe(Math.min(wanted, 603));
  for (let query = 0; query < 9; query++) {
    const row = products.subarray(query * 603, (query + 1) * 603);
    const best = [...row.keys()].sort((a, b) => row[b] - row[a] || a - b).slice(0, k);
    expect([...indices.subarray(query * k, (query + 1) * k)]).toEqual(best);
    expect([...scores.subarray(query * k, (query + 1) * k)]).toEqual(best.map((index) => row[index]));
  }
});

test.each([
  ['differ by less than the rounding', 40, (value, i) => 1 + (i % 40) / 40 + value * 1e-4],
  ['have lengths far apart', 13, (value, i) => value * 10 ** ((Math.floor(i / 13) % 9) - 4)],
  ['are tiny', 8, (value) => value * 1e-15],
  ['span several slabs', 1101, (value) => value],
])('the top k is exact among vectors that %s', async (_, depth, shape) => {
  const workspace = openWorkspace();
  const candidates = workspace.matrix(700, depth, noise(700 * depth, 3).map(shape));
  const queries = rowsOf(candidates, 0, 5);
  // With a place for every candidate, none can be ruled out.
  const [all, best] = [
    await workspace.topK(queries, candidates, 700),
    await workspace.topK(queries, candidates, 6),
  ];
  expect(best.indices).toEqual(all.indices.filter((_, place) => place % 700 < 6));
  const products = plainProduct(queries, candidates, { transposeB: true });
  best.indices.forEach((index, place) =>
    expect(best.scores[place] / products[Math.floor(place / 6) * 700 + index]).toBeCloseTo(1, 5),
  );
});

test.each([1, 2, 5])(
  'rows searched among themselves on %i threads get what a copy of them gets',
  async (threads) => {
    const workspace = openWorkspace({ threads });
    // Few different values make many ties.
    const rows = workspace.matrix(
      2001,
      140,
      noise(2001 * 140, 4).map((value) => Math.round(1.1 * value)),
    );
    const [mutual, plain] = [await workspace.topK(rows, rows, 9), await workspace.topK({ ...rows }, rows, 9)];
    expect(sameBytes(mutual.indices, plain.indices) && sameBytes(mutual.scores, plain.scores)).toBe(true);
  },
);

test.each([
  ['exp', Math.exp],
  ['log', Math.log],
  ['tanh', Math.tanh],
  ['sigmoid', (x) => 1 / (1 + Math.exp(-x))],
])('%s is right to a few float32 steps, and stops at the end of its array', (name, reference) => {
  const workspace = openWorkspace();
  const edges = [0, 1e-6, -1e-6, 88, 200, -200, Infinity, -Infinity, NaN];
  const inputs = Float32Array.from([...edges, ...noise(500, 1), ...noise(501, 2).map((x) => x * 160), 7]);
  const values = workspace.float32(inputs);
  workspace[name](values.subarray(0, -1));
  const wrong = inputs.subarray(0, -1).filter((x, i) => {
    const expected = Math.fround(reference(x));
    return !Object.is(values[i], expected) && !(Math.abs(values[i] / expected - 1) < 1e-6);
  });
  expect([...wrong]).toEqual([]);
  expect(values.at(-1)).toBe(7);
});

test('rough cosines are right to four places, in more than one square and slab', async () => {
  const workspace = openWorkspace({ threads: 2 });
  const [a, b] = [randomMatrix(workspace, 7, 601, 1), randomMatrix(workspace, 263, 601, 2)];
  for (const { data, rows } of [a, b]) {
    for (let row = 0; row < rows; row++) {
      const own = data.subarray(601 * row, 601 * (row + 1));
      const length = Math.hypot(...own);
      own.set(own.map((value) => value / length));
    }
  }
  b.data.set(a.data.subarray(0, 601));
  const out = workspace.matrix(7, 263);
  await workspace.roughCosines(out, a, b);
  expect(largestGap(out.data, plainProduct(a, b, { transposeB: true }))).toBeLessThan(1e-4);
});

describe('threads', () => {
  test("a kernel's failure on a worker fails its job, and the worker goes on to serve others", async () => {
    const [broken, sound] = [openWorkspace({ threads: 2 }), openWorkspace({ threads: 2 })];
    // Only the calling thread has this kernel.
    broken.pool.exports = { missing: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10) };
    await expect(broken.pool.repeat([{ kernel: 'missing', tasks: 2000, parameters: [] }], 1)).rejects.toThrow(
      TypeError,
    );
    const [a, out] = [sound.matrix(300, 300), sound.matrix(300, 300)];
    a.data.fill(1);
    await sound.multiply(out, a, a);
    expect(new Set(out.data)).toEqual(new Set([300]));
  });

  test('any number gives the same bytes', async () => {
    const [one, three] = await Promise.all(
      [1, 3].map(async (threads) => {
        const workspace = openWorkspace({ threads });
        const [a, dense, product] = [
          randomMatrix(workspace, 700, 300, 1),
          workspace.matrix(700, 700),
          workspace.matrix(700, 300),
        ];
        const sparse = randomSparse(workspace, 700, 700, 100, { ascending: true });
        // Long enough for the workers to start and join in.
        for (let i = 0; i < 20; i++)
          await workspace.multiply(dense, a, a, { transposeB: true, accumulate: true });
        await workspace.multiplySparse(product, sparse, a);
        const { indices, scores } = await workspace.topK(a, a, 10);
        return [dense.data, product.data, indices, scores];
      }),
    );
    expect(one.map((values, i) => sameBytes(values, three[i]))).toEqual([true, true, true, true]);
  });

  test('a signal stops a long job', async () => {
    const workspace = openWorkspace({ threads: 2, signal: AbortSignal.timeout(20), bytes: 1 << 28 });
    const a = workspace.matrix(5000, 5000);
    await expect(workspace.multiply(workspace.matrix(5000, 5000), a, a)).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  test('workers neither inherit flags nor keep the process alive', () => {
    const script = `
      import { createKernels } from ${JSON.stringify(new URL('../dist/index.js', import.meta.url))};
      const workspace = createKernels({ threads: 2 }).workspace(1e7);
      const [a, out] = [workspace.matrix(600, 600), workspace.matrix(600, 600)];
      a.data.fill(1);
      for (let i = 0; i < 20; i++) await workspace.multiply(out, a, a);
      console.log(out.data.every((value) => value === 600));`;
    expect(
      execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }),
    ).toMatch('true');
  });
});

describe('memory', () => {
  test('more than 4 GB is the fault of the input', () => {
    expect(() => createKernels().workspace(5 * 2 ** 30, 'Lower dimensions.')).toThrow(
      expect.objectContaining({
        name: 'InputError',
        message: expect.stringMatching(/4 GB\. Lower dimensions\.$/),
      }),
    );
  });

  test('addresses near 4 GB work', () => {
    const workspace = openWorkspace({ bytes: mostWorkspaceBytes });
    workspace.float64(mostWorkspaceBytes / 8 - 100);
    const [a, out] = [workspace.matrix(2, 2, [1, 2, 3, 4]), workspace.matrix(2, 2)];
    workspace.multiplySync(out, a, a);
    expect([...out.data]).toEqual([7, 10, 15, 22]);
  });

  test('memory that was taken back is handed out again as zeros', () => {
    const workspace = openWorkspace();
    const release = workspace.mark();
    const first = workspace.float32([1, 2]);
    release();
    expect(workspace.float32(2)).toMatchObject({ 0: 0, 1: 0, byteOffset: first.byteOffset });
  });
});
