import { countOf, expandPath, listOf, type OptionPath } from '@medvec/core';
import type { Header, Value } from '@medvec/tables';

export interface Location {
  path?: string | string[];
  table?: string;
}

/** One file or catalogue table, as an engine reads it. */
export interface Relation {
  header: Header;
  /** What to put after `FROM`. */
  from: string;
  /** SQL for a column's value as text, trimmed or not. */
  cell(column: string): string;
  /** Rows that did not fit the header. Known once the relation has been read. */
  ragged?(): { count: number; lines: number[] };
}

/** What differs between DuckDB and Spark. All other SQL is written once, in the part that they share. */
export interface Engine {
  /** Text as a SQL literal. */
  text(text: string): string;
  /** `expect` names columns that help to tell the header from a title. */
  open(location: Location, expect: string[], option: OptionPath): Promise<Relation[]>;
  /** Runs the queries once, and gives a name to the union of their rows. */
  keep(selects: string[]): Promise<string>;
  /** Makes a table of the rows, and gives its name. */
  load(columns: Record<string, 'VARCHAR' | 'INTEGER'>, rows: Value[][]): Promise<string>;
  query<Row>(select: string): Promise<Row[]>;
}

export function nameOf({ path, table }: Location): string {
  const [first = table!, ...others] = listOf(path);
  return others.length === 0 ? first : `${first} and ${countOf(others.length, 'other')}`;
}

export function filesOf({ path }: Location): string[] {
  return [...new Set(listOf(path).flatMap((pattern) => expandPath(pattern)))];
}
