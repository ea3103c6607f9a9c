import { noDay } from '@medvec/sdk/unstable';
import type { Split } from '../../events/split.js';
import type { StoredRows } from '../../events/store.js';
import type { CheckedRows } from '../../rows/check-rows.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import type { NumberedTable } from './numbered-table.js';

/** A numbered table whose dates have been read. */
export interface DatedRows extends StoredRows {
  staged: NumberedTable;
  /** By number: the filled cells that a patient has, and the rows that have a cell. */
  uses: Int32Array;
}

export async function dateRows(
  checked: CheckedRows<NumberedTable>,
  engine: DuckDbEngine,
  split: Split,
): Promise<DatedRows> {
  const { staged, days, knownDays } = checked;
  const { values, firstField, coded, meanings } = staged;
  // Until now, every row has counted as dated.
  const first = await staged.counted();
  let someAreUndated = false;
  for (const [term, read] of [
    ['date_text', days],
    ['known_text', knownDays],
  ] as const) {
    const select = `SELECT number, text FROM ${values} WHERE place = ${staged.placeOf(term)}`;
    for await (const batch of read ? engine.tables.stream<[number, string]>(select) : []) {
      for (const [number, text] of batch) {
        meanings[number] = read!.get(text) ?? noDay;
        someAreUndated ||= read === days && meanings[number] === noDay && first.uses[number] > 0;
      }
    }
  }

  const patients = `(SELECT number, text AS patient FROM ${values} WHERE place = 0)`;
  const held = await split.heldOut(engine, patients);
  const isHeld = new Uint8Array(coded.size);
  if (held) await staged.assign(isHeld, `SELECT number, 1 FROM ${patients} JOIN ${held} ON patient = held`);
  const { until } = split;
  const { uses, unseen } =
    someAreUndated || held || until !== undefined ? await staged.count({ isHeld, until }) : first;
  const counted = await staged.loadCounts({ uses, unseen }, `place >= ${firstField}`);
  return {
    ...checked,
    uses,
    countCells: `
      SELECT 'c' || (place - ${firstField}) AS field, text, sum(uses) AS n, sum(uses - unseen) AS seen
      FROM ${counted} JOIN ${values} USING (number) GROUP BY 1, 2`,
  };
}
