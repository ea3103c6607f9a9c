// Each kernel's arithmetic rate beside that of OpenBLAS or scipy on the same shapes, in float32.

import { Random } from '@medvec/core';
import { createKernels, type Workspace } from '@medvec/kernels';
import { ours, peer, type Bench } from '../harness/index.js';

/** A product of `rows × depth` by `depth × columns`. */
interface Shape {
  rows: number;
  depth: number;
  columns: number;
  /** Entries in each row of a sparse left factor. */
  perRow?: number;
  /** How many of each row's largest results to find. */
  k?: number;
}

const jobs: [title: string, target: string, shape: Shape][] = [
  ['Dense, 1,024 × 1,024 by 1,024 × 1,024', 'dense', { rows: 1024, depth: 1024, columns: 1024 }],
  ['Dense, 20,000 × 320 by 320 × 320', 'dense', { rows: 20_000, depth: 320, columns: 320 }],
  ['Dense, 64 × 100 by 100 × 210', 'dense', { rows: 64, depth: 100, columns: 210 }],
  [
    'Sparse, 2 million entries by 20,000 × 320',
    'sparse',
    { rows: 4000, depth: 20_000, columns: 320, perRow: 500 },
  ],
  ['Top 40 of 20,000 × 300, 2,000 queries', 'top_k', { rows: 2000, depth: 300, columns: 20_000, k: 40 }],
];

export default async function (bench: Bench) {
  const table = [];
  for (const [title, target, shape] of jobs.filter(([title]) => bench.wants(title))) {
    const standings = await bench.race([
      ours('medvec', import.meta.url, measure, { ...shape, threads: bench.threads }),
      peer('peer', `products.${target}`, shape),
    ]);
    const [medvec, theirs] = standings.map(({ medians }) => medians.rate);
    const name = shape.perRow ? 'scipy, which uses one thread' : 'numpy on OpenBLAS';
    table.push({ Kernel: title, medvec, Peer: theirs, Ratio: medvec / theirs, 'Peer is': name });
  }
  bench.table('GFLOP/s', table);
}

/** GFLOP/s over a second or more, after half a second to start the workers and warm up. */
export async function measure({ threads, ...shape }: Shape & { threads: number }) {
  const workspace = createKernels({ threads }).workspace(2 ** 28);
  const work = prepare(workspace, shape);
  const callsPerSecond = async (milliseconds: number) => {
    const start = performance.now();
    let calls = 0;
    for (; performance.now() - start < milliseconds; calls++) await work();
    return (1000 * calls) / (performance.now() - start);
  };
  await callsPerSecond(500);
  const operations = 2 * shape.rows * (shape.perRow ?? shape.depth) * shape.columns;
  const rate = (operations * (await callsPerSecond(1000))) / 1e9;
  await workspace.close();
  return { rate };
}

function prepare(workspace: Workspace, { rows, depth, columns, perRow, k }: Shape): () => Promise<unknown> {
  const random = new Random('kernels');
  const noise = (length: number) => new Float32Array(length).map(() => random.float() - 0.5);
  const matrix = (height: number, width: number) => workspace.matrix(height, width, noise(height * width));
  if (k) {
    const [queries, candidates] = [matrix(rows, depth), matrix(columns, depth)];
    return () => workspace.topK(queries, candidates, k);
  }
  const [out, right] = [matrix(rows, columns), matrix(depth, columns)];
  if (!perRow) {
    const left = matrix(rows, depth);
    return () => workspace.multiply(out, left, right);
  }
  const gap = Math.floor(depth / perRow);
  const sparse = {
    rowStarts: workspace.uint32(new Uint32Array(rows + 1).map((_, row) => row * perRow)),
    columns: workspace.uint32(
      new Uint32Array(rows * perRow).map((_, i) => (i % perRow) * gap + random.below(gap)),
    ),
    values: workspace.float32(noise(rows * perRow)),
  };
  return () => workspace.multiplySparse(out, sparse, right);
}
