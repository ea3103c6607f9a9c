import { listOf } from '@medvec/sdk/unstable';
import { dateFault, otherReadings, type DateColumn } from '../dates/date-column.js';
import type { Engine } from '../engines/engine.js';
import type { TableOptions } from '../options/options.js';
import type { StagedTable } from './check-rows.js';
import type { Inputs } from './terms.js';

/** That one file shows the order of day and month says nothing of the next. It takes one query for all of them. */
export async function requireOrderInEachFile(
  engine: Engine,
  {
    table,
    inputs: { files, joined = [] },
    staged,
    role,
  }: { table: TableOptions; inputs: Inputs; staged: StagedTable; role: 'date' | 'knownAt' },
  days: Map<string, number>,
  column: DateColumn,
): Promise<void> {
  const readings = table.dateFormat ? [] : otherReadings(days);
  if (readings.length === 0) return;
  const advice =
    'Set dateFormat, such as MM/DD/YYYY or DD/MM/YYYY, or give the files of each order a table of their own.';

  const isJoined = listOf(table[role]).some((name) => files[0].header.find(name).length === 0);
  if (table.sql ? files.length > 1 || joined.length > 1 : isJoined && joined.length > 1) {
    const { text } = readings.find(({ differs }) => differs)!;
    throw dateFault(
      column,
      `"${text}" can be read in more than one way, and may be from any of several files. ${advice}`,
    );
  }
  if (isJoined || (files.length === 1 && !files[0].file)) return;

  const loaded = await engine.load(
    { written: 'VARCHAR', reading: 'VARCHAR', fits: 'INTEGER', differs: 'INTEGER' },
    readings.map(({ text, order, fits, differs }) => [text, order, Number(fits), Number(differs)]),
  );
  const dates = await staged.datesByFile(role === 'date' ? 'date_text' : 'known_text');
  const [doubt] = await engine.query<{ file: string; example: string }>(`
    SELECT file, min(CASE WHEN differs = 1 THEN written END) AS example
    FROM (SELECT DISTINCT file, written FROM ${dates}) JOIN ${loaded} USING (written)
    GROUP BY file, reading HAVING min(fits) = 1 AND max(differs) = 1 ORDER BY 1, 2 LIMIT 1`);
  if (!doubt) return;
  const where = `${files[Number(doubt.file)]?.header.path ?? doubt.file}, column ${listOf(table[role]).join(' or ')}`;
  throw dateFault(
    { ...column, where },
    `every date, such as "${doubt.example}", can be read in more than one way. ${advice}`,
  );
}
