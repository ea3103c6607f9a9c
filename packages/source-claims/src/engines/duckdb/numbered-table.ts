import type { Tables } from '@medvec/sdk';
import type { Table } from '@medvec/sdk/tables';
import { once, remember, type CodedPart, type CodedTable } from '@medvec/sdk/unstable';
import type { DateTerm, StagedTable } from '../../rows/check-rows.js';
import { skips, type TableTerms, type Term } from '../../rows/terms.js';

/** A reason to leave a row out is its place in this list. */
const reasons = Object.values(skips);
const filtered = reasons.indexOf(skips.filtered);
export const kept = reasons.length;

/** Some rows, one after another, with a number for each term. */
export interface Block {
  part: number;
  numbers: Uint32Array;
  /** For each row, `kept` or why it is left out. */
  verdicts: Uint8Array;
}

/** A table read into a number for each term of each row. The terms' SQL runs once for each number. */
export class NumberedTable implements StagedTable {
  /** The numbers in a row, and the place there of the first field. */
  readonly width: number;
  readonly firstField: number;
  /** The places of the terms before the fields that ever leave a row out. */
  private testedPlaces: number[] = [];
  /** Whether some field has a code in every row. */
  private isAlwaysCoded = false;
  /** For each block that has few, the rows that are left out: `kept` times the row, plus its verdict. */
  private readonly leftOut: (Int32Array | undefined)[] = [];
  private verdicts = new Uint8Array();
  private readonly byFile = new Map<number, Promise<string>>();

  static async read(tables: Tables, { fields, files }: TableTerms): Promise<NumberedTable> {
    const [{ terms }] = files;
    const coded = await tables.code({
      fields: terms.map(({ columns, byRow, areDates }) => ({ cells: byRow ? 1 : columns.length, areDates })),
      parts: files.map(partOf),
    });
    const values = tables.uniqueName('values');
    await tables.run(`CREATE TABLE ${values} AS ${judgeValues(coded.values, terms)}`);
    await tables.run(`DROP TABLE ${coded.values}`);
    const table = new NumberedTable(tables, coded, terms, fields.length, values);
    await table.readVerdicts();
    return table;
  }

  private constructor(
    private readonly tables: Tables,
    readonly coded: CodedTable,
    private readonly terms: Term[],
    fields: number,
    /** An SQL table of each `number`, the `place` of its term, its value as `text`, and its `verdict`. */
    readonly values: string,
  ) {
    this.width = terms.length;
    this.firstField = terms.length - fields;
  }

  /** Where in a row a term lies, or -1. */
  placeOf(name: string): number {
    return this.terms.findIndex((term) => term.name === name);
  }

  /** Sets, for each number that a query lists, the integer beside it. */
  async assign(into: Int32Array | Uint8Array, select: string): Promise<void> {
    for await (const [numbers, values] of this.tables.numbers(select))
      for (let row = 0; row < numbers.length; row++) into[numbers[row]] = values[row];
  }

  /** Makes an SQL table of the numbers that some row has, with the counts given for each. */
  loadCounts(counts: Record<string, Int32Array>): Promise<string> {
    const all = Object.values(counts);
    const used: number[] = [];
    all[0].forEach((count, number) => count > 0 && used.push(number));
    const columns = ['number', ...Object.keys(counts)].map((name) => [name, 'INTEGER'] as const);
    const batch = [
      Int32Array.from(used),
      ...all.map((own) => Int32Array.from(used, (number) => own[number])),
    ];
    return this.tables.loadColumns(Object.fromEntries(columns), [batch]);
  }

  async *blocks(): AsyncGenerator<Block> {
    let [room, index] = [new Uint8Array(), 0];
    for await (const { part, numbers } of this.coded.blocks()) {
      const rows = numbers.length / this.width;
      if (room.length < rows) room = new Uint8Array(rows);
      const verdicts = room.subarray(0, rows).fill(kept);
      const known = this.leftOut[index];
      if (known) for (const entry of known) verdicts[Math.floor(entry / kept)] = entry % kept;
      else this.leftOut[index] = fewLeftOut(this.judge(numbers, verdicts));
      index++;
      yield { part, numbers, verdicts };
    }
  }

  /** One field with a code keeps a row, and then one other term can still leave it out. */
  private judge(numbers: Uint32Array, verdicts: Uint8Array): Uint8Array {
    if (!this.isAlwaysCoded) {
      verdicts.fill(0);
      for (let place = this.firstField; place < this.width; place++)
        raise(verdicts, this.verdicts, numbers.subarray(place), this.width);
    }
    for (const place of this.testedPlaces)
      lower(verdicts, this.verdicts, numbers.subarray(place), this.width);
    return verdicts;
  }

  async ids(): Promise<string> {
    return `(SELECT file, text AS patient, skipped FROM ${await this.valuesByFile(0)})`;
  }

  async datesByFile(term: DateTerm): Promise<string> {
    return `(SELECT file, text AS written FROM ${await this.valuesByFile(this.placeOf(term))})`;
  }

  async tally(term: DateTerm): Promise<string> {
    const { rows, uses } = await this.counted();
    // Rows with no date have no number for one.
    const undated = this.placeOf(term) < 0 ? [['NULL', rows[kept]] as const] : [];
    const totals = [...reasons.map((reason, place) => [`'${reason}'`, rows[place]] as const), ...undated];
    const selects = totals.map(([skipped, rows]) => `SELECT ${skipped}, NULL, ${rows}`);
    return `(FROM (
      SELECT NULL::VARCHAR AS skipped, text AS written, weight FROM ${uses} JOIN ${this.values} USING (number)
      WHERE place = ${this.placeOf(term)} UNION ALL ${selects.join(' UNION ALL ')}) WHERE weight > 0)`;
  }

  private async readVerdicts(): Promise<void> {
    const failing = `FROM ${this.values} WHERE verdict < ${kept}`;
    this.verdicts = new Uint8Array(this.coded.size).fill(kept);
    await this.assign(this.verdicts, `SELECT number, verdict ${failing}`);
    const tested = await this.tables.query<{ place: number }>(`SELECT DISTINCT place ${failing}`);
    this.testedPlaces = tested.map(({ place }) => place).filter((place) => place < this.firstField);
    this.isAlwaysCoded = tested.length - this.testedPlaces.length < this.width - this.firstField;
  }

  /** The rows with each verdict, and the kept ones with each date. */
  private readonly counted = once(async () => {
    const rows = new Float64Array(kept + 1);
    const weight = new Int32Array(this.coded.size);
    const places = [this.placeOf('date_text'), this.placeOf('known_text')].filter((place) => place >= 0);
    for await (const { numbers, verdicts } of this.blocks()) {
      countVerdicts(rows, verdicts);
      for (const place of places) countKept(weight, verdicts, numbers.subarray(place), this.width);
    }
    return { rows, uses: await this.loadCounts({ weight }) };
  });

  /** SQL for the `text` that a term has in each `file`, and `skipped` where its rows are filtered out. */
  private valuesByFile(place: number): Promise<string> {
    return remember(this.byFile, place, async () => {
      const columns = { part: 'INTEGER', number: 'INTEGER', wanted: 'INTEGER' } as const;
      const met = await this.tables.loadColumns(columns, this.firstMeetings(place));
      return `(SELECT part::VARCHAR AS file, text, CASE WHEN wanted = 0 THEN '${skips.filtered}' END AS skipped
        FROM ${met} JOIN ${this.values} USING (number))`;
    });
  }

  private async *firstMeetings(place: number): AsyncGenerator<Int32Array[]> {
    const latest = new Int32Array(this.coded.size).fill(-1);
    for await (const { part, numbers, verdicts } of this.blocks()) {
      const met = meet(latest, 2 * part, verdicts, numbers.subarray(place), this.width);
      yield [met.map(() => part), met, met.map((number) => latest[number] & 1)];
    }
  }
}

/** How one file's cells are fetched. A term that must be worked out for each row has one cell, its result. */
function partOf(file: TableTerms['files'][number]): CodedPart {
  const { terms, columns } = file;
  const { header } = columns.file;
  const isPlain = 'relation' in header && !terms.some(({ byRow }) => byRow);
  const cellsOf = (term: Term) => {
    if (!term.byRow) return term.columns.map((column) => column && columns.select(column));
    const cells = term.columns.map((column) => columns.select(column!, term.tidy));
    return [`(${term.value?.(cells) ?? verdictOf(term, cells)})::VARCHAR`];
  };
  const names = terms.flatMap((term) => term.columns.map((column) => column?.name));
  return {
    file: isPlain ? { table: header as Table, columns: names } : undefined,
    query: () => ({ cells: terms.flatMap(cellsOf), from: file.from() }),
  };
}

function verdictOf({ tests }: Term, cells: string[]): string {
  const cases = tests.map(([skip, test]) => `WHEN ${test(cells)} THEN ${reasons.indexOf(skip)}`);
  return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE ${kept} END` : String(kept);
}

/** SQL for `NumberedTable.values`. The fields of a wide table have the same SQL, and share a query. */
function judgeValues(values: string, terms: Term[]): string {
  const places = new Map<string, number[]>();
  terms.forEach((term, place) => {
    const { columns, tidy = (cell) => cell, value, byRow } = term;
    const cells = columns.map((_, index) => `u${index}`);
    const [text, verdict] = byRow
      ? [value ? 't0' : 'NULL', value ? kept : 't0']
      : [value?.(cells) ?? 'NULL', verdictOf(term, cells)];
    const tidied = byRow ? [] : cells.map((cell, index) => `${tidy(`t${index}`)} AS ${cell}`);
    const select = `SELECT number, field AS place, (${text})::VARCHAR AS text, (${verdict})::INTEGER AS verdict
      FROM (SELECT ${['*', ...tidied].join(', ')} FROM ${values})`;
    remember(places, select, () => []).push(place);
  });
  return [...places]
    .map(([select, own]) => `${select} WHERE field IN (${own.join(', ')})`)
    .join(' UNION ALL ');
}

function raise(verdicts: Uint8Array, byNumber: Uint8Array, numbers: Uint32Array, width: number): void {
  for (let row = 0; row < verdicts.length; row++)
    verdicts[row] = Math.max(verdicts[row], byNumber[numbers[row * width]]);
}

function lower(verdicts: Uint8Array, byNumber: Uint8Array, numbers: Uint32Array, width: number): void {
  for (let row = 0; row < verdicts.length; row++)
    verdicts[row] = Math.min(verdicts[row], byNumber[numbers[row * width]]);
}

function fewLeftOut(verdicts: Uint8Array): Int32Array | undefined {
  const entries: number[] = [];
  for (let row = 0; row < verdicts.length; row++)
    if (verdicts[row] !== kept && entries.push(kept * row + verdicts[row]) > verdicts.length / 16)
      return undefined;
  return Int32Array.from(entries);
}

function countVerdicts(rows: Float64Array, verdicts: Uint8Array): void {
  let leftOut = 0;
  for (let row = 0; row < verdicts.length; row++) {
    if (verdicts[row] === kept) continue;
    rows[verdicts[row]]++;
    leftOut++;
  }
  rows[kept] += verdicts.length - leftOut;
}

function countKept(counts: Int32Array, verdicts: Uint8Array, numbers: Uint32Array, width: number): void {
  for (let row = 0; row < verdicts.length; row++) if (verdicts[row] === kept) counts[numbers[row * width]]++;
}

/** The numbers whose stamp rises: it is the file's, and one more once a row with that number is not filtered out. */
function meet(latest: Int32Array, stamp: number, verdicts: Uint8Array, numbers: Uint32Array, width: number) {
  const met: number[] = [];
  for (let row = 0; row < verdicts.length; row++) {
    const number = numbers[row * width];
    const own = verdicts[row] === filtered ? stamp : stamp + 1;
    if (latest[number] >= own) continue;
    latest[number] = own;
    met.push(number);
  }
  return Int32Array.from(met);
}
