import { expect, test } from 'vitest';
import { long } from '../packages/source-claims/src/claims.fixtures.js';
import { onSpark, rows } from './spark.fixtures.js';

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
