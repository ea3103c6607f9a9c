import { statSync } from 'node:fs';
import { canonicalKey, canonicalSystem, checkSystemRule, isOfSystem } from '@medvec/codes';
import { InputError, type Log, type OptionPath } from '@medvec/core';
import { expandPath, firstLinesOf, type Table } from '@medvec/tables';
import type { ConceptMap, Link, MapFile } from './concept-map.js';
import { isGem, readGem, type GemEvidence } from './gems.js';
import { findGroupLayout, publishedHeaders, type GroupLayout } from './group-layouts.js';
import { plainLayout, readMembers, requireLevels } from './groups.js';
import { columnsBeside, openPlainTable, readKeyedRows, withKeys } from './plain-table.js';
import type { ReadingServices } from './services.js';
import { readSourceLinks, readUmlsLinks } from './umls-links.js';
import { isUmlsFile } from './umls.js';

export type { ConceptMap, MapFile };

/** The links of a map. It may leave out those from other keys than `wanted.keys`. `option` is where `file` stands. */
export async function readMap(
  file: MapFile,
  wanted: GemEvidence,
  option: OptionPath,
  services: ReadingServices,
): Promise<ConceptMap> {
  const maps: ConceptMap[] = [];
  for (const path of expandPath(file.path))
    maps.push(await readMapFile({ ...file, path }, wanted, option, services));
  return {
    links: maps.flatMap(({ links }) => links),
    names: new Map(maps.flatMap(({ names = [] }) => [...names])),
    readings: new Map(maps.flatMap(({ readings = [] }) => [...readings])),
  };
}

const readMapFile: typeof readMap = async (file, wanted, option, services) => {
  const { path, from, to } = file;
  const { tables, log } = services;
  if (statSync(path).isDirectory() || (await isUmlsFile(path))) {
    const [source, target = 'CUI'] = (['from', 'to'] as const).map((side) => systemName(file, side, option));
    const keys = new Set(wanted.keys.filter((key) => !source || isOfSystem(key, source)));
    if (target === 'CUI') return { links: await readUmlsLinks(path, keys, services) };
    return {
      links: await readSourceLinks(
        path,
        keys,
        { system: target, option: [...option, 'to', 'system'] },
        services,
      ),
    };
  }
  const named = [from?.column, to?.column].filter((name) => name !== undefined);
  const lines = await firstLinesOf(path, 5);
  if (named.length === 0 && isGem(lines)) return readGem(file, wanted, option, services);

  const side = (side: 'from' | 'to', column: string, system = file[side]?.system) => ({
    column,
    system,
    option: [...option, side, 'system'],
  });
  const linksIn = (rows: string[][]) => ({ links: rows.map(([from, to]): Link => [from, to]) });
  if (/^C\d{7}( +\d{11})+$/.test(lines[0])) {
    // A line is an ingredient's CUI, then its NDCs.
    const rows: string[][] = [];
    for await (const line of tables.lines(path)) {
      const [ingredient, ...ndcs] = line.trim().split(/\s+/);
      for (const ndc of ndcs) rows.push([ndc, ingredient]);
    }
    return linksIn(withKeys(rows, [side('from', '', 'NDC'), side('to', '', 'CUI')], path, log));
  }
  // The graph of medicine's ids belong to no code system, and its embedding is keyed by them as they are.
  if (/^\d+\tC\d{7}$/.test(lines[0])) {
    const table = await tables.open(path, { columns: ['id', 'CUI'] });
    const codes = [side('to', 'CUI', 'CUI'), ...(from?.system ? [side('from', 'id')] : [])];
    return linksIn(
      (await readKeyedRows(table, { codes, filled: ['id'] }, log)).map(([cui, id]) => [id, cui]),
    );
  }

  const system = [from?.system, to?.system];
  const table = await openPlainTable(
    path,
    { system, columns: named.length > 0 ? named : undefined },
    tables,
    publishedHeaders,
  );
  const [source, target] = (['from', 'to'] as const).map(
    (side) => file[side]?.column && table.column(file[side].column, [...option, side, 'column']),
  );
  const free = columnsBeside(table, system);
  const layout =
    typeof to?.system === 'object'
      ? undefined
      : await groupLayoutOf(
          table,
          file,
          source ?? (free.length === 2 ? free.find((column) => column !== target) : undefined),
        );
  requireLevels(path, file.level, layout, option);
  if (layout) return mapToGroups(table, layout, { ...file, to: { ...to, column: target } }, option, log);
  if (named.length < 2 && free.length !== 2) {
    throw new InputError(
      `Say which columns of ${path} to map \`from\` and \`to\`: ${table.columns.slice(0, 20).join(', ')}.`,
      { option },
    );
  }
  const others = free.filter((column) => column !== source && column !== target);
  const codes = [side('from', source ?? others[0]), side('to', target ?? others.at(-1)!)];
  return linksIn(await readKeyedRows(table, { codes }, log));
};

/** Undefined for a table that holds no groups, or that is to be read from another column than that of their codes. */
async function groupLayoutOf(table: Table, { level, to }: MapFile, source: string | undefined) {
  const isPlain = !to?.column && ['concept', 'group'].every((name) => table.find(name).length > 0);
  const layout = (await findGroupLayout(table, level)) ?? (isPlain ? plainLayout(table, {}) : undefined);
  return layout && [undefined, table.column(layout.code)].includes(source) ? layout : undefined;
}

async function mapToGroups(table: Table, layout: GroupLayout, file: MapFile, option: OptionPath, log: Log) {
  const { from, to } = file;
  const chosen =
    to?.column && (layout.groups.find(({ id }) => table.column(id) === to.column) ?? { id: to.column });
  const groups = chosen ? [chosen] : layout.groups;
  const members = await readMembers(
    table,
    { ...layout, groups },
    from?.system,
    [...option, 'from', 'system'],
    log,
  );
  const only =
    typeof layout.system === 'object' && typeof from?.system === 'string' && systemName(file, 'from', option);
  const system = systemName(file, 'to', option);
  const map = { links: [] as Link[], names: new Map<string, string>() };
  for (const { key, id, name } of members) {
    const target = canonicalKey(id, system) ?? `${system ?? layout.grouper}:${id}`;
    if (!only || isOfSystem(key, only)) map.links.push([key, target]);
    if (name) map.names.set(target, name);
  }
  return map;
}

/** The system of one side, in a format that has no place for any other form than a name. */
export function systemName(file: MapFile, side: 'from' | 'to', at: OptionPath): string | undefined {
  const system = file[side]?.system;
  if (system === undefined) return undefined;
  const fault =
    typeof system === 'string'
      ? checkSystemRule(system).at(0)?.message
      : `For ${file.path}, \`system\` must be a name.`;
  if (fault) throw new InputError(fault, { option: [...at, side, 'system'] });
  return canonicalSystem(system as string);
}
