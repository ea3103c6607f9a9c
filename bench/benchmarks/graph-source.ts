import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sources from '@medvec/source-graph';
import { createTables, quoteText } from '@medvec/tables';
import { startPlugin } from 'medvec/testing';
import { ours, peer, type Bench } from '../harness/index.js';

/** Loads simulated pairs in the layout of the graph of medicine. */
export default async function (bench: Bench) {
  await compare(bench, 'Loading 60 million simulated pairs of 22,000 concepts', 22_000, 4);
  await compare(bench, 'Loading 12 million simulated pairs of 22,000 concepts', 22_000, 20);
  await compare(bench, 'Loading 6 million simulated pairs of 22,000 concepts', 22_000, 40);
  await compare(bench, 'Loading 6 million simulated pairs of 220,000 concepts', 220_000, 4000);
}

/** One in `sparsity` of all the possible pairs is listed. */
async function compare(bench: Bench, title: string, concepts: number, sparsity: number) {
  if (!bench.wants(title)) return;
  const cuis = Array.from({ length: concepts }, (_, id) => `${id}\tC${String(id).padStart(7, '0')}\n`);
  await writeFile(join(bench.folder, '2b_concept_ID_to_CUI.txt'), cuis.join(''));
  const path = join(bench.folder, 'cofreqs_concepts_perBin_7d.txt');
  const tables = createTables({ scratch: bench.folder, threads: bench.threads });
  await tables.run(`
    COPY (SELECT a, b, 1 + (a * b) % 997 FROM (
            SELECT a, step * ${sparsity} - a % ${sparsity} AS b
            FROM range(${concepts}) AS x(a), range(${concepts / sparsity + 1}) AS y(step))
          WHERE a < b AND b < ${concepts})
    TO ${quoteText(path)} (FORMAT csv, DELIMITER '\t', HEADER false, PRESERVE_ORDER false)`);
  await tables.close();
  await bench.compare(
    title,
    [
      ours('medvec', import.meta.url, load, { path, threads: bench.threads }),
      peer('pandas and scipy', 'edge_list.load', { path }),
    ],
    { rounds: 2 },
  );
}

export async function load({ path, threads }: { path: string; threads: number }) {
  const source = await startPlugin(sources[0], { path }, { threads });
  try {
    return { Pairs: (await source.product.graph!({ per: 'bin' })).columns.length / 2 };
  } finally {
    await source.close();
  }
}
