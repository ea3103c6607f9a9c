import type { Tables } from '@medvec/sdk';
import type { Table } from '@medvec/sdk/tables';
import { remember } from '@medvec/sdk/unstable';
import type { Relation } from '../engines/engine.js';
import type {
  ClaimsOptions,
  CodesOptions,
  EventKind,
  LabelsOptions,
  PeopleOptions,
  TableOptions,
} from '../options/options.js';

type Join = { name: string } & Pick<NonNullable<TableOptions['join']>, 'on' | 'optional'>;

/** One of `tables`, with its files named as the layout's specification names them. */
export interface LayoutTable extends Omit<
  TableOptions,
  'path' | 'part' | 'table' | 'join' | 'visit' | 'bag' | 'codes'
> {
  name: string;
  join?: Join;
  /** The name of the table of visits. */
  visit?: string;
  /** Becomes `bag` under `interval: encounter`. */
  encounter?: string;
  /** Those with no `kind` are read whatever `include` says. */
  codes: (CodesOptions & { kind?: EventKind })[];
}

export interface LayoutLabels extends Omit<LabelsOptions, 'path' | 'part' | 'join'> {
  name: string;
  join?: Join;
  kind?: EventKind;
}

export interface LayoutPeople extends Omit<PeopleOptions, 'path' | 'part'> {
  name: string;
}

export type Choices = Partial<Pick<ClaimsOptions, 'include' | 'drugsBy' | 'interval'>>;

/** The files of each table that is there. */
export type Found = ReadonlyMap<string, string[]>;

export interface Contents {
  tables: LayoutTable[];
  labels: LayoutLabels[];
  people?: LayoutPeople[];
  /** The patients whom the data set itself keeps from training. */
  holdOut?: Pick<LayoutTable, 'name' | 'patient' | 'where'>;
}

/** `Split.marking`, for a layout that decides something from the rows. */
export type Marking = (among: string) => Promise<(select: string) => string>;

export interface Layout {
  title: string;
  /** The files that it looks for, in words. */
  expects: string;
  /** Sorts the files that are at or below `path` into tables. */
  find(files: string[], path: string): Found | Promise<Found>;
  /** All that can be read. Whatever has no files, or is not included, is left out afterwards. */
  contents(found: Found, choices: Choices, tables: Tables): Contents | Promise<Contents>;
  /** Where the files are no tables as they stand: reads them all, once, and gives the rows of each table. */
  flatten?(
    found: Found,
    tables: Tables,
    marking: Marking,
  ): Promise<(table: string) => Omit<Relation, 'header'> & { columns: string[] }>;
}

/** The first file of a table, if it is there and has all these columns. */
export async function tableWith(
  found: Found,
  tables: Tables,
  name: string,
  ...columns: string[]
): Promise<Table | undefined> {
  if (!found.has(name)) return undefined;
  const table = await tables.open(found.get(name)![0], { expect: columns });
  return columns.every((column) => table.find(column).length > 0) ? table : undefined;
}

export function groupFiles(files: string[], tableOf: (file: string) => string | undefined): Found {
  const found = new Map<string, string[]>();
  for (const file of files) {
    const name = tableOf(file);
    if (name !== undefined) remember(found, name, () => []).push(file);
  }
  return found;
}
