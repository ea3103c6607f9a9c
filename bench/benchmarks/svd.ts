// A rank-300 SVD of the shifted PMI of simulated claims, beside scikit-learn's randomized_svd as it comes.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatCount, Random, type Graph } from '@medvec/core';
import { countCooccurrences } from '@medvec/graphs';
import { createKernels } from '@medvec/kernels';
import { simulateClaims } from '@medvec/simulator';
import sourcePlugins from '@medvec/source-claims';
import { startPlugin } from 'medvec/testing';
import {
  associationBytes,
  associationMatrix,
  shiftedPmi,
} from '../../packages/trainer-svd/dist/association.js';
import { svdBytes, truncatedSvd } from '../../packages/trainer-svd/dist/truncated-svd.js';
import { patientsAtSize, simulated } from '../data-sets.js';
import { ours, peer, timed, type Bench } from '../harness/index.js';

const rank = 300;

export default async function (bench: Bench) {
  const { folder, threads } = bench;
  const { size, entries } = await writeMatrix(folder, await simulatedGraph(folder));
  await bench.compare(
    `Rank ${rank}, ${formatCount(size)} concepts, ${formatCount(entries)} non-zeros`,
    [
      ours('medvec', import.meta.url, factorise, { folder, threads }),
      peer('scikit-learn', 'truncated.factorise', { folder, rank }),
    ],
    { rounds: 2 },
  );

  const [medvec, theirs] = await Promise.all(
    ['medvec', 'scikit-learn'].map(
      async (name) => JSON.parse(await readFile(join(folder, `${name}.json`), 'utf8')) as number[],
    ),
  );
  const ratios = medvec.map((value, index) => value / theirs[index]);
  bench.table(
    'Singular values. Both methods err only downward, so the larger is the more accurate',
    [1, 10, 100, 200, 300, 1 + ratios.indexOf(Math.min(...ratios))].map((place, row) => ({
      Place: row < 5 ? place : `${place}, where the ratio is least`,
      medvec: medvec[place - 1].toFixed(3),
      'scikit-learn': theirs[place - 1].toFixed(3),
      Ratio: ratios[place - 1].toFixed(5),
    })),
  );
}

async function simulatedGraph(folder: string): Promise<Graph> {
  await simulateClaims(folder, { patients: patientsAtSize(37_000), diseases: 5100 });
  const { interval, minPatients, tables } = simulated(folder, 'all').source;
  const source = await startPlugin(sourcePlugins[0], { interval, minPatients, tables });
  try {
    return await countCooccurrences(await source.product.corpus!(), { per: 'bin' });
  } finally {
    await source.close();
  }
}

async function writeMatrix(folder: string, graph: Graph) {
  const workspace = createKernels({ threads: 1 }).workspace(associationBytes(graph));
  const matrix = await associationMatrix(workspace, graph, shiftedPmi(graph, { shift: 1, smoothing: 1 }));
  for (const part of ['rowStarts', 'columns', 'values'] as const)
    await writeFile(join(folder, part), matrix[part]);
  await workspace.close();
  return { size: graph.vocabulary.keys.length, entries: matrix.values.length };
}

/** Timed from the matrix in memory to the factors, as the peer is. */
export async function factorise({ folder, threads }: { folder: string; threads: number }) {
  const read = async (part: string) => new Uint8Array(await readFile(join(folder, part))).buffer;
  const rowStarts = new Uint32Array(await read('rowStarts'));
  const bytes = rowStarts.byteLength + 8 * rowStarts.at(-1)! + svdBytes(rowStarts.length - 1, rank);
  const workspace = createKernels({ threads }).workspace(bytes);
  const matrix = {
    rowStarts: workspace.uint32(rowStarts),
    columns: workspace.uint32(new Uint32Array(await read('columns'))),
    values: workspace.float32(new Float32Array(await read('values'))),
  };
  const { value, ...cost } = await timed(() =>
    truncatedSvd(workspace, { matrix, transpose: matrix }, { rank, random: new Random('svd') }),
  );
  await workspace.close();
  await writeFile(join(folder, 'medvec.json'), JSON.stringify([...value.singularValues]));
  return cost;
}
