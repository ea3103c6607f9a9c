import { expect, test } from 'vitest';
import { long } from '../packages/source-claims/src/claims.fixtures.js';
import { onSpark, rows } from './spark.fixtures.js';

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
  expect((await claims.source.summary()).patients).toBe(12);
  expect(await claims.labels()).toEqual({ 'Local:a': 'Usual' });
});
