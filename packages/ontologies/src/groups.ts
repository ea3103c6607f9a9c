import { isMissing } from '@medvec/codes';
import { InputError, remember, type Log, type OptionPath } from '@medvec/core';
import { expandPath, type Table } from '@medvec/tables';
import { findGroupLayout, publishedHeaders, type GroupLayout } from './group-layouts.js';
import type { FileOf } from './options.js';
import { chooseColumns, openPlainTable, readKeyedRows } from './plain-table.js';
import type { ReadingServices } from './services.js';

export type GroupFile = FileOf<'groups'>;

/** A group's key has its grouper for a system: `CCS:98`, `CCSR:CIR007`, `Phecode:008`, `Group:heart`. */
export interface Groups {
  /** The keys of each concept's groups. */
  of: Map<string, Set<string>>;
  /** Each group's name, or else its id. */
  names: Map<string, string>;
}

export async function readGroups(file: GroupFile, { tables, log }: ReadingServices): Promise<Groups> {
  const groups: Groups = { of: new Map(), names: new Map() };
  for (const path of expandPath(file.groups)) {
    const table = await openPlainTable(path, file, tables, publishedHeaders);
    const layout = (!file.columns && (await findGroupLayout(table, file.level))) || plainLayout(table, file);
    requireLevels(path, file.level, layout, []);
    for (const { key, id, name } of await readMembers(table, layout, file.system, ['system'], log)) {
      const group = `${layout.grouper}:${id}`;
      remember(groups.of, key, () => new Set()).add(group);
      groups.names.set(group, name || (groups.names.get(group) ?? id));
    }
  }
  return groups;
}

export function plainLayout(table: Table, file: Pick<GroupFile, 'columns' | 'system'>): GroupLayout {
  const [code, id] = chooseColumns(table, ['concept', 'group'], file);
  return { code, system: undefined, groups: [{ id }], grouper: 'Group' };
}

export function requireLevels(
  path: string,
  level: number | undefined,
  layout: GroupLayout | undefined,
  at: OptionPath,
) {
  if (level === undefined || layout?.hasLevels) return;
  throw new InputError(`${path} has no levels. Only AHRQ's multi-level CCS files do.`, {
    option: [...at, 'level'],
  });
}

/** Each code with each of its groups. One name for all of them gives way to a column that tells each one's system. */
export async function readMembers(
  table: Table,
  layout: GroupLayout,
  given: GroupFile['system'],
  option: OptionPath,
  log: Log,
) {
  const { code, groups, grouper } = layout;
  const system =
    typeof layout.system === 'object' && typeof given !== 'object' ? layout.system : (given ?? layout.system);
  const [first, ...optional] = groups.flatMap(({ id, label = id }) => [id, label]);
  const rows = await readKeyedRows(
    table,
    { codes: [{ column: code, system, option }], filled: [first], optional },
    log,
  );
  return rows.flatMap(([key, ...cells]) =>
    groups.flatMap(({ label }, index) => {
      const [id, name] = cells.slice(2 * index);
      // One map writes phecode 008 as it is, and another as 8.
      const padded = grouper === 'Phecode' ? id.replace(/^\d+/, (whole) => whole.padStart(3, '0')) : id;
      return isMissing(id) ? [] : { key, id: padded, name: label && name };
    }),
  );
}
