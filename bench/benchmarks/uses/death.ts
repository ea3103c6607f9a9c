import { join } from 'node:path';
import { Random } from '@medvec/core';
import { createTables, writeDelimited } from '@medvec/tables';
import { runExperiment, writePatientFeatures } from 'medvec';
import { peer, type Bench } from '../../harness/index.js';
import { nhdsFile, onDischarges } from './nhds.js';

const testRows = 30_000;
const labelledRows = 1_000;
const draws = 20;

/** Death in hospital from 1,000 labelled discharges. The vectors see no test row, and no outcome. */
export async function predictDeath(bench: Bench) {
  const { folder, threads } = bench;
  const { header, rows } = await readDischarges(bench);
  const [unlabelled, cohort] = ['unlabelled.csv', 'cohort.csv'].map((name) => join(folder, name));
  await writeDelimited(unlabelled, header, rows.slice(testRows));
  await writeDelimited(cohort, header, rows.slice(0, testRows + draws * labelledRows));

  const vectors = (await runExperiment(onDischarges(unlabelled), { threads })).embeddings.default;
  for (const pooling of ['mean', 'idf'] as const) {
    const out = join(folder, `${pooling}.parquet`);
    await writePatientFeatures(onDischarges(cohort), { vectors, pooling, out, threads });
  }

  const input = { folder, test_rows: testRows, labelled_rows: labelledRows };
  const [{ medians: figures }] = await bench.race([peer('scikit-learn', 'death.compare', input)], {
    rounds: 1,
  });
  const estimate = (name: string) => {
    const [value, low, high] = ['value', 'low', 'high'].map((part) => figures[`${name} ${part}`].toFixed(3));
    return `${value} (${low} to ${high})`;
  };
  const names = { codes: 'One-hot codes', mean: 'Pooled vectors, mean', idf: 'Pooled vectors, IDF' };
  bench.table(
    `Death in hospital: ${figures.deaths} of ${testRows} test discharges, ${draws} draws of ${labelledRows} labelled ones`,
    Object.entries(names).map(([method, name]) => ({
      '': name,
      AUC: estimate(method),
      'Gain over one-hot': method === 'codes' ? '' : estimate(`${method} gain`),
    })),
  );
}

/** The discharges whose outcome is stated, in random order. */
async function readDischarges(bench: Bench) {
  const tables = createTables({ scratch: bench.folder, threads: bench.threads });
  const table = await tables.open(nhdsFile(bench));
  const header = table.match(['id', 'dc_status', 'dx??', 'pc??']);
  const rows: string[][] = [];
  for await (const { cells } of table.rows(header)) if (cells[1] !== 'not_stated') rows.push(cells);
  await tables.close();
  return { header, rows: new Random('death').shuffle(rows) };
}
