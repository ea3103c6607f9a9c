import { basename } from 'node:path';
import { expandPath, type OptionPath } from '@medvec/sdk';
import type { Header, Value } from '@medvec/sdk/tables';
import { countOf, listOf } from '@medvec/sdk/unstable';

export interface Location {
  path?: string | string[];
  part?: string;
  table?: string;
}

/** One file or catalogue table, as an engine reads it. */
export interface Relation {
  header: Header;
  /** What to put after `FROM`. */
  from: string;
  /** SQL for a column's value as text, trimmed or not. */
  cell(column: string): string;
  /** SQL for the name of a row's file, where it stands for several and can tell them apart. */
  file?: string;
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

export function nameOf({ path, part, table }: Location): string {
  const [first = table!, ...others] = listOf(path);
  if (part) return `${first} (${part.split('/')[1]})`;
  return others.length === 0 ? first : `${first} and ${countOf(others.length, 'other')}`;
}

/** For warnings. A layout's folder stays whole, so that it can be shown as the config spells it. */
export function shortName(name: string): string {
  return / \(\w+\)$/.test(name) ? name : basename(name);
}

/** The files that `path` names. For a location that may have a `part`, see `Parts`. */
export function filesOf({ path }: Location): string[] {
  return [...new Set(listOf(path).flatMap((pattern) => expandPath(pattern)))];
}
