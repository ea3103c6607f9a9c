import { countOf, describeLeftOut, formatCount, sumOf, type CodeColumn } from '@medvec/core';
import type { DataReport, Log } from '@medvec/core';
import { isoDay } from './day.js';
import { shortName } from './engine.js';
import type { CodesOptions } from './options.js';
import { skips } from './stage-table.js';

const mostExamples = 3;
const unlistedSystem = { system: 'other', reason: 'system not listed' };

/** Rows that were meant to be left out, or that held nothing. They need a warning only if no other is left. */
const unremarkable: string[] = [skips.filtered, skips.noCode];

/** Tallies what is read and left out, table after table. Totals go to `warn`; the data only to `detail`. */
export class Findings {
  private readonly tables: DataReport['tables'] = [];
  private readonly systems = new Map<string, DataReport['systems'][number]>();
  private examples = new Map<string, string[]>();
  private span = { first: Infinity, last: -Infinity };

  constructor(private readonly log: Log) {}

  startTable(path: string): void {
    this.tables.push({ path, rows: 0, leftOut: {} });
    this.examples = new Map();
  }

  countRows(rows: number): void {
    this.table.rows += rows;
  }

  leaveOutRows(reason: string, rows: number, example?: string): void {
    this.table.leftOut[reason] = (this.table.leftOut[reason] ?? 0) + rows;
    const examples = this.examples.get(reason) ?? [];
    if (example && examples.length < mostExamples) this.examples.set(reason, [...examples, example]);
  }

  noteDay(day: number): void {
    this.span = { first: Math.min(this.span.first, day), last: Math.max(this.span.last, day) };
  }

  /** Gives the number of filled cells. */
  countCodes(systems: Map<string, CodeColumn>, unlisted: Map<string, number>, options: CodesOptions): number {
    let filled = 0;
    for (const [system, column] of systems) {
      const { codes, leftOut } = column;
      describeLeftOut(column, `${shortName(this.table.path)}, ${system}`, this.log);
      filled += codes;
      this.system(system).codes += codes;
      for (const [problem, cells] of Object.entries(leftOut)) this.leaveOutCodes(system, problem, cells);
    }
    const cells = sumOf(unlisted.values());
    if (cells === 0) return filled;
    this.system(unlistedSystem.system).codes += cells;
    this.leaveOutCodes(unlistedSystem.system, unlistedSystem.reason, cells);
    // Prefixes are also how some of a table's codes are picked on purpose.
    if (typeof options.system !== 'string' && !options.system.prefixes && !options.system.patterns) {
      const values = [...unlisted.keys()].slice(0, mostExamples);
      this.log.warn(
        `${shortName(this.table.path)}: ${countOf(cells, 'code')} left out: \`system\` gives them no system.`,
      );
      this.log.detail(`For example: ${values.map((value) => JSON.stringify(value)).join(', ')}`);
    }
    return filled + cells;
  }

  finishTable(): void {
    const { path, rows, leftOut } = this.table;
    for (const [reason, count] of Object.entries(leftOut)) {
      if (unremarkable.includes(reason) && count < rows) continue;
      this.log.warn(
        `${shortName(path)}: ${formatCount(count)} of ${countOf(rows, 'row')} left out: ${reason}.`,
      );
      const examples = this.examples.get(reason);
      if (examples) this.log.detail(`For example: ${examples.join('; ')}`);
    }
  }

  report(): DataReport {
    const { first, last } = this.span;
    const dates = first <= last ? { dates: { first: isoDay(first), last: isoDay(last) } } : {};
    return { tables: this.tables, systems: [...this.systems.values()], ...dates };
  }

  private get table() {
    return this.tables.at(-1)!;
  }

  private system(system: string) {
    if (!this.systems.has(system)) this.systems.set(system, { system, codes: 0, leftOut: {} });
    return this.systems.get(system)!;
  }

  private leaveOutCodes(system: string, reason: string, cells: number): void {
    const { leftOut } = this.system(system);
    leftOut[reason] = (leftOut[reason] ?? 0) + cells;
  }
}
