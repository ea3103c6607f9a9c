import { InputError, type OptionPath } from '@medvec/sdk';
import { Header } from '@medvec/sdk/tables';
import { fold, listOf, remember } from '@medvec/sdk/unstable';
import { CellSql } from './cell-sql.js';
import { nameOf, type Engine, type Relation } from '../engines/engine.js';
import type { RowsOptions, TableOptions } from '../options/options.js';

/** Pairs of a table's own column and the joined table's. */
export function joinKeys(join: TableOptions['join']): [own: string, other: string][] {
  const on = join?.on ?? [];
  if (typeof on === 'string' || Array.isArray(on)) return listOf(on).map((name) => [name, name]);
  return Object.entries(on);
}

/** Every column name and pattern that a table's options hold. */
export function namedColumns(table: RowsOptions): string[] {
  return [
    ...[table.patient, table.date, table.knownAt, table.bag].flatMap((names) => listOf(names)),
    ...(table.where ?? []).map(({ column }) => column),
    ...joinKeys(table.join).flat(),
    ...Object.values(table.cells ?? {}),
    ...table.codes.flatMap(({ columns, suffix, unless, system }) => [
      ...listOf(columns),
      ...listOf(suffix),
      ...listOf(unless),
      ...(typeof system === 'string' ? [] : listOf(system.column)),
    ]),
  ];
}

/** The second table of a join, cut to one row a key. */
export interface Joined {
  name: string;
  /** Column `i` is `j{i}`, key `i` is `k{i}`, and `conflict` marks a key whose rows disagree. */
  header: Header;
  /** All the columns of its files, for messages. */
  columns: readonly string[];
}

/** Reads the columns that the table's own files lack. */
export async function keepJoined(
  engine: Engine,
  table: TableOptions,
  own: Relation[],
  others: Relation[],
  option: OptionPath,
): Promise<Joined> {
  const sql = new CellSql(engine);
  const lacking = namedColumns(table).filter((name) =>
    own.some(({ header }) => header.find(name).length === 0),
  );
  const columns = [...new Set(lacking.flatMap((name) => others[0].header.find(name)))];
  const keys = joinKeys(table.join).map(([, other]) => other);
  const files = others.map((file) => {
    const cell = (name: string) => file.cell(file.header.column(name, [...option, 'join', 'on']));
    const cells = [
      ...keys.map((key, index) => `${sql.filled(sql.id(cell(key)))} AS k${index}`),
      ...columns.map((column, index) => `${sql.trimmed(cell(column))} AS j${index}`),
    ];
    return `SELECT ${cells.join(', ')} FROM ${file.from}`;
  });
  const grouped = keys.map((_, index) => `k${index}`).join(', ');
  const values = columns.map((_, index) => `min(j${index}) AS j${index}, `).join('');
  const conflicts = columns.map((_, index) => ` OR min(j${index}) <> max(j${index})`).join('');
  const name = await engine.keep([
    `SELECT ${grouped}, ${values} false${conflicts} AS conflict FROM ${await engine.keep(files)} GROUP BY ${grouped}`,
  ]);
  return { name, header: new Header(nameOf(table.join!), columns), columns: others[0].header.columns };
}

/** A column of a file, or of the table joined to it. */
export interface Column {
  name: string;
  /** The same in every file. */
  key: string;
  isJoined: boolean;
}

/** Finds columns in one file, or else in the table joined to it, and selects each of them once. */
export class TableColumns {
  private readonly selected = new Map<string, string>();

  constructor(
    readonly file: Relation,
    /** The file's position among the table's. */
    private readonly place: number,
    private readonly joined: Joined | undefined,
  ) {}

  find(name: string, option: OptionPath): Column {
    const header = this.headerWith(name, option);
    return this.columnOf(header, header.column(name, option));
  }

  /** Each column that a pattern stands for. */
  matches(pattern: string, option: OptionPath): Column[] {
    const header = this.headerWith(pattern, option);
    return header.match(pattern, option).map((name) => this.columnOf(header, name));
  }

  /** SQL for a column's value. `tidy` is worked out once, however often the value is used. */
  select({ name, isJoined }: Column, tidy = (value: string) => value): string {
    if (isJoined) return tidy(`j${this.joined!.header.columns.indexOf(name)}`);
    return remember(this.selected, tidy(this.file.cell(name)), () => `a${this.selected.size}`);
  }

  /** What to put after `FROM`, once all the values have been asked for. */
  get from(): string {
    const cells = [...this.selected].map(([cell, alias]) => `${cell} AS ${alias}`);
    return `(SELECT ${cells.join(', ')}, ${this.file.file ?? `'${this.place}'`} AS file FROM ${this.file.from})`;
  }

  private headerWith(pattern: string, option: OptionPath): Header {
    const { header } = this.file;
    if (!this.joined || header.find(pattern).length > 0) return header;
    if (this.joined.header.find(pattern).length > 0) return this.joined.header;
    const both = new Header(`${header.path} joined to ${this.joined.header.path}`, [
      ...new Set([...header.columns, ...this.joined.columns]),
    ]);
    both.match(pattern, option);
    throw new InputError(`${both.path} has no column "${pattern}".`, { option });
  }

  private columnOf(header: Header, name: string): Column {
    return { name, key: fold(name), isJoined: header !== this.file.header };
  }
}
