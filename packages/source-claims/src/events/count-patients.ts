import type { Value } from '@medvec/sdk/tables';
import type { Engine } from '../engines/engine.js';
import type { CodedRows } from './read-table.js';

/** The distinct training patients who have each name, in order. `namesIn` gives a table's rows of field, cell and name. */
export async function countPatients(
  engine: Engine,
  tables: CodedRows[],
  namesIn: (table: CodedRows) => Value[][],
): Promise<Map<string, number>> {
  const selects = [];
  for (const table of tables) {
    const rows = namesIn(table);
    if (rows.length === 0) continue;
    const names = await engine.load({ field: 'VARCHAR', cell: 'VARCHAR', name: 'VARCHAR' }, rows);
    selects.push(`
      SELECT name, CASE WHEN learnt THEN patient END AS patient
      FROM (${table.cells}) AS cells JOIN ${names} USING (field, cell)`);
  }
  if (selects.length === 0) return new Map();
  const counted = await engine.query<{ name: string; patients: number }>(
    `SELECT name, count(DISTINCT patient) AS patients FROM (${selects.join(' UNION ALL ')}) GROUP BY 1 ORDER BY 1`,
  );
  return new Map(counted.map(({ name, patients }) => [name, patients]));
}
