import type { Services, Tables } from '@medvec/sdk';
import type { Workspace } from '@medvec/sdk/kernels';
import type { Table } from '@medvec/sdk/tables';
import { noDay, oneAhead, remember, RowTally } from '@medvec/sdk/unstable';
import type { CodedPart, CodedTable, NumberedRowsShape, RowCounts, Tallying } from '@medvec/sdk/unstable';
import type { DateTerm, StagedTable } from '../../rows/check-rows.js';
import { skips, type TableTerms, type Term } from '../../rows/terms.js';

/** A reason to leave a row out is its place in this list. */
const reasons = Object.values(skips);
const filtered = reasons.indexOf(skips.filtered);
const kept = reasons.length;

/** The meaning of an empty cell of codes. */
export const noCell = -1;

/** A table read into a number for each term of each row. The terms' SQL runs once for each number. */
export class NumberedTable implements StagedTable {
  /** The place in a row of the first field. */
  readonly firstField: number;
  /**
   * By number: a time's seconds or `noDay`, and `noCell` for an empty cell. Once the dates are read, also a date's
   * day. Once the table is sorted, also a patient's ordinal, an encounter's rank and a cell's place among the source's.
   */
  readonly meanings: Int32Array;
  readonly shape: NumberedRowsShape;
  private readonly passes = new Map<number, Promise<RowCounts & { met: string }>>();

  static async read(
    { tables, kernels }: Pick<Services, 'tables' | 'kernels'>,
    { fields, files }: TableTerms,
  ): Promise<NumberedTable> {
    const [{ terms }] = files;
    const coded = await tables.code({
      fields: terms.map(({ columns, byRow, areDates }) => ({ cells: byRow ? 1 : columns.length, areDates })),
      parts: files.map(partOf),
    });
    const values = tables.uniqueName('values');
    await tables.run(`CREATE TABLE ${values} AS ${judgeValues(coded.values, terms)}`);
    await tables.run(`DROP TABLE ${coded.values}`);
    const table = new NumberedTable(tables, kernels, coded, terms, fields.length, values);
    await table.readVerdicts();
    return table;
  }

  private constructor(
    private readonly tables: Tables,
    private readonly kernels: Services['kernels'],
    readonly coded: CodedTable,
    private readonly terms: Term[],
    fields: number,
    /** An SQL table of each `number`, the `place` of its term, its value as `text`, and its `verdict`. */
    readonly values: string,
  ) {
    const firstField = (this.firstField = terms.length - fields);
    const meanings = (this.meanings = new Int32Array(coded.size));
    const places = ['date_text', 'known_text', 'date_time', 'known_time', 'encounter'].map((name) =>
      Math.max(0, this.placeOf(name)),
    );
    const verdicts = new Uint8Array(coded.size).fill(kept);
    this.shape = {
      width: terms.length,
      firstField,
      places,
      kept,
      tested: [],
      isAlwaysCoded: false,
      verdicts,
      meanings,
    };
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

  /** Makes an SQL table of the numbers whose values pass a test and that some row has, with the counts given for each. */
  async loadCounts(counts: Record<string, Int32Array>, test: string): Promise<string> {
    const all = Object.values(counts);
    const columns = ['number', ...Object.keys(counts)].map((name) => [name, 'INTEGER'] as const);
    const batches = [];
    for await (const [numbers] of this.tables.numbers(`SELECT number FROM ${this.values} WHERE ${test}`)) {
      const used = (numbers as Int32Array).filter((number) => all[0][number] > 0);
      batches.push([used, ...all.map((own) => used.map((number) => own[number]))]);
    }
    return this.tables.loadColumns(Object.fromEntries(columns), batches);
  }

  /** The counts before the dates are read, when no row lacks a day and training sees all. */
  counted(): Promise<RowCounts> {
    return this.listing(0);
  }

  /** Goes through the rows. `onMet` hears of the numbers that the listed term has in each part. */
  count(tallying: Partial<Tallying>, onMet?: (part: number, met: Uint32Array) => void): Promise<RowCounts> {
    const { kernels, shape } = this;
    const count = async (workspace: Workspace) => {
      const tally = new RowTally(workspace, shape, { listed: 0, filtered, ...tallying });
      const added = oneAhead(this.coded.blocks(tally.rooms), async ({ part, numbers }) => ({
        part,
        lists: await tally.add(numbers, part),
      }));
      for await (const { part, lists } of added) for (const met of lists) onMet?.(part, met);
      return tally.totals();
    };
    const advice =
      'The table has too many distinct values. Check that `patient`, `bag` and `date` name the right columns.';
    return kernels.withWorkspace(RowTally.bytes(shape, kernels.threads), count, advice);
  }

  async ids(): Promise<string> {
    return `(SELECT file, text AS patient, skipped FROM ${(await this.listing(0)).met})`;
  }

  async datesByFile(term: DateTerm): Promise<string> {
    return `(SELECT file, text AS written FROM ${(await this.listing(this.placeOf(term))).met})`;
  }

  async tally(term: DateTerm): Promise<string> {
    const { verdicts: rows, uses } = await this.counted();
    const weights = await this.loadCounts({ weight: uses }, `place = ${this.placeOf(term)}`);
    // Rows with no date have no number for one.
    const undated = this.placeOf(term) < 0 ? [['NULL', rows[kept]] as const] : [];
    const totals = [...reasons.map((reason, place) => [`'${reason}'`, rows[place]] as const), ...undated];
    const selects = totals.map(([skipped, rows]) => `SELECT ${skipped}, NULL, ${rows}`);
    return `(FROM (
      SELECT NULL::VARCHAR AS skipped, text AS written, weight FROM ${weights} JOIN ${this.values} USING (number)
      UNION ALL ${selects.join(' UNION ALL ')}) WHERE weight > 0)`;
  }

  private async readVerdicts(): Promise<void> {
    const { shape, values, firstField } = this;
    const failing = `FROM ${values} WHERE verdict < ${kept}`;
    await this.assign(shape.verdicts, `SELECT number, verdict ${failing}`);
    const tested = await this.tables.query<{ place: number }>(`SELECT DISTINCT place ${failing}`);
    shape.tested = tested.map(({ place }) => place).filter((place) => place < firstField);
    shape.isAlwaysCoded = tested.length - shape.tested.length < shape.width - firstField;
    const times = ['date_time', 'known_time'].map((name) => this.placeOf(name));
    await this.assign(
      this.meanings,
      `SELECT number, ${noCell} FROM ${values} WHERE place >= ${firstField} AND text IS NULL
       UNION ALL SELECT number, coalesce(text::INTEGER, ${noDay}) FROM ${values} WHERE place IN (${times.join(', ')})`,
    );
  }

  /** A pass, whose `met` is SQL for the `text` that a term has in each `file`, and `skipped` where its rows are filtered out. */
  private listing(listed: number) {
    return remember(this.passes, listed, async () => {
      const batches: Int32Array[][] = [];
      const counts = await this.count({ listed }, (part, { buffer }) => {
        const met = new Int32Array(buffer);
        batches.push([new Int32Array(met.length).fill(part), met]);
      });
      const loaded = await this.tables.loadColumns({ part: 'INTEGER', met: 'INTEGER' }, batches);
      const met = `(SELECT part::VARCHAR AS file, text, CASE WHEN met % 2 = 0 THEN '${skips.filtered}' END AS skipped
        FROM ${loaded} JOIN ${this.values} ON number = met // 2)`;
      return { ...counts, met };
    });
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
