import { basename, dirname } from 'node:path';
import { readLines } from '@medvec/tables';
import { withoutExtension } from '../data-files.js';
import type { ClaimsOptions, CodesOptions, EventKind, LabelsOptions, TableOptions } from '../options.js';

/** One of `tables`, with its files named as the layout's specification names them. */
export interface LayoutTable extends Omit<TableOptions, 'path' | 'table' | 'join' | 'bag' | 'codes'> {
  name: string;
  join?: { name: string } & Pick<NonNullable<TableOptions['join']>, 'on' | 'optional'>;
  /** Becomes `bag` under `interval: encounter`. */
  encounter?: string;
  /** Those with no `kind` are read whatever `include` says. */
  codes: (CodesOptions & { kind?: EventKind })[];
}

export interface LayoutLabels extends Omit<LabelsOptions, 'path'> {
  name: string;
  kind?: EventKind;
}

export interface Choices extends Pick<ClaimsOptions, 'include' | 'drugsBy'> {
  byEncounter?: boolean;
}

/** The files of each table that is there. */
export type Found = ReadonlyMap<string, string[]>;

export interface Contents {
  tables: LayoutTable[];
  labels: LayoutLabels[];
}

export interface Layout {
  title: string;
  /** The files that it looks for, in words. */
  expects: string;
  /** The name of the table that a file is part of. `all` are the files that were found with it. */
  tableOf(file: string, all: string[]): string | undefined | Promise<string | undefined>;
  /** All that can be read. Whatever has no files, or is not included, is left out afterwards. */
  contents(found: Found, choices: Choices): Contents | Promise<Contents>;
}

/** `measurement` for MEASUREMENT.csv, cdm.measurement_02.csv.gz and measurement/year=2020/part-0001.parquet. */
export function tableByFileName(file: string): string {
  const stem = withoutExtension(basename(file));
  const folder =
    dirname(file)
      .split(/[/\\]/)
      .findLast((name) => !name.includes('=')) ?? '';
  const isShard = /^(part[-_.]|data_\d|[\d_-]+$)/.test(stem);
  return (isShard ? withoutExtension(folder) : stem)
    .toLowerCase()
    .replace(/[-_.\d]+$/, '')
    .replace(/^.*\./, '');
}

export async function firstLine(file: string): Promise<string> {
  for await (const line of readLines(file)) if (line.trim()) return line;
  return '';
}
