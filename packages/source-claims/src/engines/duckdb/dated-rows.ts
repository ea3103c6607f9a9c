import { noDay } from '@medvec/sdk/unstable';
import type { Split } from '../../events/split.js';
import type { StoredRows } from '../../events/store.js';
import type { CheckedRows } from '../../rows/check-rows.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import { kept, type Block, type NumberedTable } from './numbered-table.js';

/** The meaning of an empty cell of codes. */
export const noCell = -1;

/** A block's rows that are read. `starts` has the place in `numbers` of each. */
export interface DatedBlock {
  numbers: Uint32Array;
  rows: number;
  starts: Int32Array;
  days: Int32Array;
  knownAt: Int32Array;
  knownTimes: Int32Array;
}

/** A numbered table whose dates have been read. */
export interface DatedRows extends StoredRows {
  staged: NumberedTable;
  /**
   * By number: a date's day and a time's seconds, or `noDay`. Once the table is sorted, also a patient's ordinal,
   * an encounter's rank and a cell's place among the source's, or `noCell`.
   */
  meanings: Int32Array;
  /** By number: the filled cells that a patient has, and the rows that have a cell. */
  uses: Int32Array;
  blocks(): AsyncIterable<DatedBlock>;
}

export async function dateRows(
  checked: CheckedRows<NumberedTable>,
  engine: DuckDbEngine,
  split: Split,
): Promise<DatedRows> {
  const { staged, days, knownDays } = checked;
  const { values, firstField, coded } = staged;
  const meanings = new Int32Array(coded.size).fill(noDay);
  const places = ['date_text', 'known_text', 'date_time', 'known_time'].map((name) => staged.placeOf(name));
  for (const [index, read] of [days, knownDays].entries()) {
    if (!read) continue;
    const loaded = await engine.load({ text: 'VARCHAR', day: 'INTEGER' }, [...read]);
    await staged.assign(
      meanings,
      `SELECT number, day FROM ${values} JOIN ${loaded} USING (text) WHERE place = ${places[index]}`,
    );
  }
  await staged.assign(
    meanings,
    `SELECT number, if(text IS NULL, ${noCell}, 0) FROM ${values} WHERE place >= ${firstField}
     UNION ALL SELECT number, text::INTEGER FROM ${values} WHERE place IN (${places[2]}, ${places[3]}) AND text IS NOT NULL`,
  );

  async function* blocks() {
    let dated: DatedBlock | undefined;
    for await (const block of staged.blocks()) {
      if (!dated || dated.starts.length < block.verdicts.length) dated = roomFor(block);
      dated.numbers = block.numbers;
      dated.rows = dateBlock(block, staged.width, places, meanings, dated);
      yield dated;
    }
  }

  const patients = `(SELECT number, text AS patient FROM ${values} WHERE place = 0)`;
  const held = await split.heldOut(engine, patients);
  const isHeld = new Uint8Array(coded.size);
  if (held) await staged.assign(isHeld, `SELECT number, 1 FROM ${patients} JOIN ${held} ON patient = held`);
  const counts = { uses: new Int32Array(coded.size), unseen: new Int32Array(coded.size) };
  for await (const block of blocks())
    countCells(block, staged, meanings, isHeld, split.until ?? Infinity, counts);
  const counted = await staged.loadCounts(counts);
  return {
    ...checked,
    meanings,
    uses: counts.uses,
    blocks,
    countCells: `
      SELECT 'c' || (place - ${firstField}) AS field, text, sum(uses) AS n, sum(uses - unseen) AS seen
      FROM ${counted} JOIN ${values} USING (number) WHERE place >= ${firstField} GROUP BY 1, 2`,
  };
}

function roomFor({ numbers, verdicts: { length } }: Block): DatedBlock {
  const column = () => new Int32Array(length).fill(noDay);
  return { numbers, rows: 0, starts: column(), days: column(), knownAt: column(), knownTimes: column() };
}

/** Gives the number of rows that are read. */
function dateBlock(
  { numbers, verdicts }: Block,
  width: number,
  places: number[],
  meanings: Int32Array,
  into: DatedBlock,
) {
  const [date, known, dateTime, knownTime] = places;
  const { starts, days, knownAt, knownTimes } = into;
  let rows = 0;
  for (let row = 0, start = 0; row < verdicts.length; row++, start += width) {
    if (verdicts[row] !== kept) continue;
    if (date >= 0) {
      const day = meanings[numbers[start + date]];
      if (day === noDay) continue;
      const onRecord = known < 0 ? day : meanings[numbers[start + known]];
      days[rows] = day;
      // Nothing is known before it happens.
      knownAt[rows] = onRecord < day ? day : onRecord;
      if (dateTime >= 0) {
        const time = meanings[numbers[start + dateTime]];
        const recorded = known < 0 ? time : meanings[numbers[start + knownTime]];
        const isEarly = onRecord < day || (onRecord === day && recorded < time && time !== noDay);
        knownTimes[rows] = isEarly ? time : recorded;
      }
    }
    starts[rows++] = start;
  }
  return rows;
}

function countCells(
  { numbers, rows, starts, knownAt }: DatedBlock,
  { firstField, width }: NumberedTable,
  meanings: Int32Array,
  isHeld: Uint8Array,
  until: number,
  { uses, unseen }: Record<'uses' | 'unseen', Int32Array>,
): void {
  for (let row = 0; row < rows; row++) {
    const start = starts[row];
    const patient = numbers[start];
    const isUnseen = isHeld[patient] === 1 || knownAt[row] >= until;
    for (let place = start + firstField; place < start + width; place++) {
      const cell = numbers[place];
      if (meanings[cell] === noCell) continue;
      uses[cell]++;
      uses[patient]++;
      if (isUnseen) unseen[cell]++;
    }
  }
}
