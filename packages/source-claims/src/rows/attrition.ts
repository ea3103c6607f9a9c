import { Gate, message, total, type DataReport, type Log } from '@medvec/sdk';
import { describeLeftOut, type CodeColumn } from '@medvec/sdk/codes';
import { isoDay } from '@medvec/sdk/patients';
import { sumOf } from '@medvec/sdk/unstable';
import { namesSystems } from '../events/code-cells.js';
import { shortName } from '../engines/engine.js';
import type { CodesOptions } from '../options/options.js';
import { skips } from './terms.js';

const mostExamples = 3;

/** Rows that were meant to be left out, or that held nothing. They need a warning only if no other is left. */
const unremarkable: string[] = [skips.filtered, skips.noCode];

/** Tallies what is read and left out, table after table. Totals go to `warn`; the data only to `detail`. */
export class Attrition {
  private readonly tables: DataReport['tables'] = [];
  private readonly systems: DataReport['systems'] = [];
  /** What can be said only once it is known whether their systems may be named. */
  private readonly unsaid: { file: string; system: string; column: CodeColumn }[] = [];
  private examples = new Map<string, string[]>();
  private span = { first: Infinity, last: -Infinity };

  constructor(private readonly log: Log = { info() {}, warn() {}, detail() {} }) {}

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
      const file = shortName(this.table.path);
      if (namesSystems(options.system)) this.unsaid.push({ file, system, column });
      else describeLeftOut(column, `${file}, ${system}`, this.log);
      filled += column.codes;
      this.systems.push({ system, codes: column.codes, leftOut: column.leftOut });
    }
    const cells = sumOf(unlisted.values());
    if (cells === 0) return filled;
    this.systems.push({ system: Gate.otherSystem, codes: cells, leftOut: { 'system not listed': cells } });
    // Prefixes are also how some of a table's codes are picked on purpose.
    if (typeof options.system !== 'string' && !options.system.prefixes && !options.system.patterns) {
      const values = [...unlisted.keys()].slice(0, mostExamples);
      this.log.warn(
        message`${shortName(this.table.path)}: ${total(cells, 'code')} left out: \`system\` gives them no system.`,
      );
      this.log.detail(`For example: ${values.map((value) => JSON.stringify(value)).join(', ')}`);
    }
    return filled + cells;
  }

  countNeverKnown(unreadable: [text: string, rows: number][]): void {
    if (unreadable.length === 0) return;
    const rows = total(sumOf(unreadable.map(([, rows]) => rows)), 'row');
    this.log.warn(
      message`${shortName(this.table.path)}: \`knownAt\` cannot be read in ${rows}, which patient features at an index date leave out.`,
    );
    this.log.detail(`For example: "${unreadable[0][0]}"`);
  }

  finishTable(): void {
    const { path, rows, leftOut } = this.table;
    for (const [reason, count] of Object.entries(leftOut)) {
      if (unremarkable.includes(reason) && count < rows) continue;
      this.log.warn(
        message`${shortName(path)}: ${total(count)} of ${total(rows, 'row')} left out: ${reason}.`,
      );
      const examples = this.examples.get(reason);
      if (examples) this.log.detail(`For example: ${examples.join('; ')}`);
    }
  }

  /** `shown` gives a system's name if it has passed the gate. */
  finish(shown: (system: string) => string): DataReport {
    for (const { file, system, column } of this.unsaid)
      describeLeftOut(column, `${file}, ${shown(system)}`, this.log);
    const systems = new Map<string, DataReport['systems'][number]>();
    for (const { system, codes, leftOut } of this.systems) {
      const sum = systems.get(shown(system)) ?? { system: shown(system), codes: 0, leftOut: {} };
      systems.set(sum.system, sum);
      sum.codes += codes;
      for (const [reason, cells] of Object.entries(leftOut))
        sum.leftOut[reason] = (sum.leftOut[reason] ?? 0) + cells;
    }
    const { first, last } = this.span;
    const dates = first <= last ? { dates: { first: isoDay(first), last: isoDay(last) } } : {};
    return { tables: this.tables, systems: [...systems.values()], ...dates };
  }

  private get table() {
    return this.tables.at(-1)!;
  }
}
