import { expect, test, vi } from 'vitest';
import { addParquet, claimsOf, folderOf, long } from '../packages/source-claims/src/claims.fixtures.js';
import { sparkEnvironment } from './spark-cluster.js';

async function onSpark(queries, options) {
  for (const [name, value] of Object.entries(sparkEnvironment)) vi.stubEnv(name, value);
  const folder = await addParquet(folderOf({}), queries);
  const settings = ['--conf', 'spark.sql.shuffle.partitions=2', '--conf', `spark.local.dir=${folder}`];
  const home = ['--driver-java-options', `-Duser.home=${folder}`];
  const engine = { use: 'spark', master: 'local[1]', arguments: [...settings, ...home] };
  return claimsOf(folder, { ...options, engine });
}

const rows = (id, day) => `SELECT ${id} AS id, '${day}' AS day, 'a' AS code FROM range(1, 13) AS ids(n)`;

test("one patient's system and wording do not pass the gate", async () => {
  const system = { column: 'system' };
  const claims = await onSpark(
    {
      'e/1.parquet': `SELECT *, 'Local' AS system, if(id = 1, 'A remark', 'Usual') AS text FROM (${rows('n', '1/31/2008')})`,
      'e/2.parquet':
        "SELECT 1::BIGINT AS id, '2/13/2008' AS day, 'a' AS code, 'MRN4471902' AS system, 'A remark' AS text",
    },
    {
      minPatients: 11,
      tables: [long(system, { path: 'e' })],
      labels: [{ path: 'e/*.parquet', system, code: 'code', label: 'text' }],
    },
  );
  const report = await claims.source.report();
  expect(report.systems.map(({ system }) => system).sort()).toEqual(['Local', 'other']);
  expect(JSON.stringify([report, claims.log.warn])).not.toContain('4471902');
  expect(await claims.labels()).toEqual({ 'Local:a': 'Usual' });
});

test.each([
  [rows("lpad(n::VARCHAR, 6, '0')", '1/31/2008'), /two ways, such as "000001" and "1"/],
  [rows('n::VARCHAR', '03/04/2008'), /e2.parquet, column day: .*dateFormat/],
])('the files of a glob are judged apart: %#', async (second, message) => {
  const { source } = await onSpark(
    { 'e1.parquet': rows('n::VARCHAR', '1/31/2008'), 'e2.parquet': second },
    { tables: [long('X', { path: 'e?.parquet' })] },
  );
  await expect(source.summary()).rejects.toThrow(message);
});
