import { conceptKey, expandPath, InputError, isMissing, remember, systemOf, type Log } from '@medvec/core';
import type { Table } from '@medvec/tables';
import {
  chooseColumns,
  collectNames,
  openPlainTable,
  readFilledRows,
  readKeys,
  type ReadingServices,
} from '@medvec/vectors';
import { findGroupLayout, publishedHeaders, type GroupLayout } from './group-layouts.js';

export interface GroupFile {
  groups: string;
  level?: number;
  columns?: string[];
  system?: string;
}

export interface Groups {
  /** The ids of each key's groups. */
  of: Map<string, Set<string>>;
  /** The name of each id, where the file has one. */
  names: Map<string, string>;
}

/** What a phecode map's `flag` stands for. */
const revisions = new Map([
  ['9', 'ICD9CM'],
  ['10', 'ICD10CM'],
]);

export async function readGroups(spec: GroupFile, { tables, log }: ReadingServices): Promise<Groups> {
  const groups: Groups = { of: new Map(), names: new Map() };
  for (const path of expandPath(spec.groups)) {
    const table = await openPlainTable(path, spec, tables, publishedHeaders);
    const layout = spec.columns ? undefined : findGroupLayout(table, spec.level);
    if (spec.level !== undefined && !layout?.hasLevels) {
      throw new InputError(`${path} has no levels. Only AHRQ's multi-level CCS files do.`, {
        option: ['level'],
      });
    }
    const members = layout
      ? await readPublished(table, layout, spec, log)
      : await readPlain(table, spec, log);
    if (members.length === 0)
      throw new InputError(`${path} puts no code in a group.`, { option: ['groups'] });
    for (const { key, id, name } of members) {
      remember(groups.of, key, () => new Set()).add(id);
      if (name) groups.names.set(id, name);
    }
  }
  return groups;
}

interface Member {
  key: string;
  id: string;
  name?: string;
}

async function readPlain(table: Table, spec: GroupFile, log: Log): Promise<Member[]> {
  const columns = chooseColumns(table, ['concept', 'group'], spec.columns);
  const rows = await readFilledRows(table, columns, log);
  const names = collectNames(rows, spec.system, { path: table.path, column: columns[0] }, log);
  return [...names].flatMap(([key, ids]) => ids.map((id) => ({ key, id })));
}

async function readPublished(
  table: Table,
  layout: GroupLayout,
  spec: GroupFile,
  log: Log,
): Promise<Member[]> {
  const { code, systemColumn = code, groups, scheme } = layout;
  const columns = [code, systemColumn, ...groups.flatMap(({ id, label = id }) => [id, label])];
  const rows: string[][] = [];
  for await (const batch of table.batches(columns)) {
    for (const { cells } of batch) if (!isMissing(cells[0])) rows.push(cells);
  }

  const system = layout.systemColumn ? undefined : (spec.system ?? layout.system(rows.map(([cell]) => cell)));
  const codes = rows.map(([cell, own]) =>
    layout.systemColumn ? conceptKey(revisions.get(own) ?? own, cell) : cell,
  );
  const keys = readKeys(codes, system, { path: table.path, column: code, option: ['system'] }, log);
  return rows.flatMap((cells, row) => {
    const key = keys.get(codes[row]);
    return groups.flatMap((_, index) => {
      const [id, name] = cells.slice(2 + 2 * index);
      if (!key || isMissing(id)) return [];
      // One map writes phecode 008 as it is, and another as 8.
      return { key, id: scheme === 'CCS' ? `${systemOf(key)} ${id}` : id.replace(/^0+/, ''), name };
    });
  });
}
