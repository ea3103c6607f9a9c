import { countOf, formatCount, InputError, isMissing, listOf, type OptionPath } from '@medvec/core';
import { readCells, type Cell, type Concept } from './code-cells.js';
import { readDates } from './date-column.js';
import { requireOrderInEachFile } from './date-order.js';
import { nameOf, type Engine } from './engine.js';
import type { Findings } from './findings.js';
import type { TableOptions } from './options.js';
import { skips, type Inputs, type StagedTable } from './stage-table.js';

/** The distinct values of a table are read in memory. Real columns stay far below these. */
const mostDistinct = { dates: 1_000_000, codes: 2_000_000 };
/** More than this are counted before they are fetched. */
const fetchedUncounted = 200_000;

const spoilers = ['leading zeros dropped', 'looks like ICD-10', 'looks like ICD-9'] as const;

export interface SurveyedTable {
  /** SQL for a row a filled cell: `patient`, `day`, `known`, `bin`, `slot` and `cell`. */
  cells: string;
  concepts: { slot: string; cell: string; concept: Concept }[];
  /** The systems that the config names. */
  systems: string[];
  /** The cells whose system is named by the records, and not by the config. */
  told: [slot: string, cell: string, system: string][];
  /** Some codes have a fault that spoils others unseen, such as lost zeros. */
  isSuspect: boolean;
}

/** Reads each distinct date and code of a staged table once, here, so that no engine has to know how. */
export class Survey {
  private readonly file: string;
  private isSuspect = false;
  private readonly systems: string[] = [];
  private readonly told: SurveyedTable['told'] = [];

  constructor(
    private readonly engine: Engine,
    private readonly table: TableOptions,
    private readonly staged: StagedTable,
    private readonly option: OptionPath,
    private readonly findings: Findings,
  ) {
    this.file = nameOf(table);
  }

  async run(binOf: (day: number) => number, inputs: Inputs): Promise<SurveyedTable> {
    const { engine, table, staged } = this;
    const days = await this.readRows();
    const judge = (role: 'date' | 'knownAt', days: Map<string, number>) =>
      requireOrderInEachFile(engine, { table, inputs, staged, role }, days, this.dateColumn(table[role]));
    await judge('date', days);
    let rows = staged.name;
    let [day, known, bin] = ['CAST(NULL AS INTEGER)', 'CAST(NULL AS INTEGER)', '0'];
    if (table.date) {
      const dates = [...days].map(([text, day]) => [text, day, binOf(day)]);
      const loaded = await engine.load({ written: 'VARCHAR', day: 'INTEGER', bin: 'INTEGER' }, dates);
      rows += ` JOIN ${loaded} AS dates ON date_text = dates.written`;
      [day, known, bin] = ['dates.day', 'dates.day', 'dates.bin'];
    }
    if (table.knownAt) {
      const knownDays = await this.readKnownAt();
      await judge('knownAt', knownDays);
      const loaded = await engine.load({ written: 'VARCHAR', day: 'INTEGER' }, [...knownDays]);
      rows += ` LEFT JOIN ${loaded} AS known ON known_text = known.written`;
      // Nothing is known before it happens.
      known = 'CASE WHEN known.day < dates.day THEN dates.day ELSE known.day END';
    }
    const slots = staged.slots.map(({ name }) => name);
    const select = (codes: string) => `
      SELECT patient, ${day} AS day, ${known} AS known, ${table.bag ? 'encounter' : bin} AS bin, ${codes}
      FROM ${rows} WHERE skipped IS NULL`;
    const cells =
      slots.length === 1
        ? select(`'${slots[0]}' AS slot, ${slots[0]} AS cell`)
        : `SELECT * FROM (${select(slots.join(', '))}) UNPIVOT (cell FOR slot IN (${slots.join(', ')}))`;
    const concepts = await this.readCodes(cells);
    return { cells, concepts, systems: this.systems, told: this.told, isSuspect: this.isSuspect };
  }

  /** Counts the rows and those left out, and gives the day of each date. */
  private async readRows(): Promise<Map<string, number>> {
    const { table, findings } = this;
    const groups = await this.distinct<{ skipped?: string; written?: string; n: number }>(
      'dates',
      `SELECT skipped, CASE WHEN skipped IS NULL THEN date_text END AS written, count(*) AS n
       FROM ${this.staged.name} GROUP BY 1, 2`,
    );
    const dates = new Map<string, number>();
    for (const { skipped, written, n } of groups) {
      if (skipped === skips.conflicting) {
        throw new InputError(
          `${formatCount(n)} rows of ${this.file} match several rows of ${nameOf(table.join!)}, which disagree. ` +
            'Join on columns that pick out one row.',
          { option: [...this.option, 'join', 'on'] },
        );
      }
      if (skipped === skips.rounded) {
        throw new InputError(
          `${this.file} has ids such as 1.23457E+15 or 3.6e+07 in ${countOf(n, 'row')}. A spreadsheet has rounded them, or they passed through numbers, so different ` +
            'ids may have become one. Export the column again as text, from the original data.',
          { option: [...this.option, 'patient'] },
        );
      }
      findings.countRows(n);
      if (skipped) findings.leaveOutRows(skipped, n);
      else if (!isMissing(written)) dates.set(written!, n);
      else if (table.date) findings.leaveOutRows(skips.noDate, n);
    }
    const days = readDates(dates, this.dateColumn(table.date));
    for (const [text, rows] of dates) {
      if (days.has(text)) findings.noteDay(days.get(text)!);
      else findings.leaveOutRows('unreadable date', rows, `"${text}"`);
    }
    return days;
  }

  private async readKnownAt(): Promise<Map<string, number>> {
    const groups = await this.distinct<{ written: string; n: number }>(
      'dates',
      `SELECT known_text AS written, count(*) AS n FROM ${this.staged.name}
       WHERE skipped IS NULL AND known_text IS NOT NULL GROUP BY 1`,
    );
    const dates = new Map(
      groups.filter(({ written }) => !isMissing(written)).map(({ written, n }) => [written, n]),
    );
    const days = readDates(dates, this.dateColumn(this.table.knownAt));
    this.findings.countNeverKnown([...dates].filter(([text]) => !days.has(text)));
    return days;
  }

  private async readCodes(cells: string): Promise<SurveyedTable['concepts']> {
    const groups = await this.distinct<{ slot: string; cell: string; n: number }>(
      'codes',
      `SELECT slot, cell, count(*) AS n FROM (${cells}) GROUP BY 1, 2`,
    );
    const bySlot = new Map<string, Cell[]>(this.staged.slots.map(({ name }) => [name, []]));
    const columns = new Map(this.staged.slots.map(({ name, column }) => [name, column]));
    for (const { slot, cell, n } of groups)
      bySlot.get(slot)!.push({ column: columns.get(slot)!, text: cell, count: n });

    return this.table.codes.flatMap((options, entry) => {
      const slots = this.staged.slots.filter((slot) => slot.entry === entry).map(({ name }) => name);
      const own = slots.flatMap((slot) => bySlot.get(slot)!);
      const read = readCells(own, options, this.file, [...this.option, 'codes', entry, 'system']);
      this.isSuspect ||= [...read.systems].some(
        ([system, { leftOut }]) => system.startsWith('ICD') && spoilers.some((problem) => leftOut[problem]),
      );
      if (read.told.size === 0) this.systems.push(...read.systems.keys());
      const filled = this.findings.countCodes(read.systems, read.unlisted, options);
      // Some systems have their own way to write "no code", such as NDC 0.
      const empty = own.reduce((sum, { count }) => sum + count, 0) - filled;
      if (this.staged.slots.length === 1 && empty > 0) this.findings.leaveOutRows(skips.noCode, empty);
      return slots.flatMap((slot) =>
        bySlot.get(slot)!.flatMap(({ text }) => {
          if (read.told.has(text)) this.told.push([slot, text, read.told.get(text)!]);
          const concept = read.concepts.get(text);
          return concept ? [{ slot, cell: text, concept }] : [];
        }),
      );
    });
  }

  private dateColumn(names: TableOptions['date']) {
    const where = `${this.file}, column ${listOf(names).join(' or ')}`;
    return { where, option: this.option, format: this.table.dateFormat };
  }

  private async distinct<Row>(what: keyof typeof mostDistinct, select: string): Promise<Row[]> {
    const limit = mostDistinct[what];
    const fetch = (most: number) => this.engine.query<Row>(`${select} ORDER BY 1, 2 LIMIT ${most}`);
    const rows = await fetch(fetchedUncounted);
    if (rows.length < fetchedUncounted) return rows;
    const [{ n }] = await this.engine.query<{ n: number }>(`SELECT count(*) AS n FROM (${select})`);
    if (n <= limit) return fetch(limit);
    throw new InputError(
      `${this.file} has more than the limit of ${formatCount(limit)} different ${what}. Are the right columns named?`,
      { option: [...this.option, what === 'dates' ? 'date' : 'codes'] },
    );
  }
}
