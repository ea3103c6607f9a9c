import { statSync } from 'node:fs';
import { canonicalSystem, InputError, isOfSystem, Options, Path, type OptionPath } from '@medvec/core';
import Type, { type Static } from 'typebox';
import { firstLinesOf } from '../file-start.js';
import { readKeys } from '../ontologies/key-column.js';
import { openPlainTable, readFilledRows } from '../ontologies/plain-table.js';
import { isUmlsFile } from '../ontologies/umls.js';
import type { ReadingServices } from '../services.js';
import { readSourceLinks, readUmlsLinks } from './umls-links.js';

function side(description: string) {
  const column = Type.String({ description: 'The column, in a table that has more than two.' });
  const system = Type.String({ description: 'The code system, where the codes are bare.' });
  return Type.Optional(
    Options({ column: Type.Optional(column), system: Type.Optional(system) }, { description }),
  );
}

export const mapOptions = Options({
  path: Path(
    "A table of pairs, the paper's ingredient_all_ndcs.txt, the graph of medicine's 2b_concept_ID_to_CUI.txt, " +
      'or UMLS: MRCONSO.RRF, or its folder to map NDCs too.',
  ),
  from: side("The embedding's own codes. By default, the first column."),
  to: side('The codes to map them to. By default, the second column, or CUIs through UMLS.'),
});

export type MapOptions = Static<typeof mapOptions>;
export type Link = readonly [from: string, to: string];

/** The links in one file. It may leave out those from other keys than these. */
export async function readLinks(
  spec: MapOptions,
  keys: readonly string[],
  option: OptionPath,
  services: ReadingServices,
): Promise<Link[]> {
  const { path, from, to } = spec;
  if (statSync(path).isDirectory() || (await isUmlsFile(path))) {
    const system = from?.system && canonicalSystem(from.system);
    const wanted = new Set(keys.filter((key) => !system || isOfSystem(key, system)));
    const target = canonicalSystem(to?.system ?? 'CUI');
    if (target === 'CUI') return readUmlsLinks(path, wanted, services);
    return readSourceLinks(path, wanted, { system: target, option: [...option, 'to', 'system'] }, services);
  }

  const keysOf = (rows: string[][], side: 'from' | 'to', system?: string) => {
    const cells = rows.map((row) => row[side === 'from' ? 0 : 1]);
    const place = { path, column: spec[side]?.column, option: [...option, side, 'system'] };
    const found = readKeys(cells, system, place, services.log);
    return cells.map((cell) => found.get(cell));
  };
  const [line = ''] = await firstLinesOf(path);
  if (/^C\d{7}( +\d{11})+$/.test(line)) {
    const rows = await readIngredientList(path, services);
    return zip(keysOf(rows, 'from', 'NDC'), keysOf(rows, 'to', 'CUI'));
  }
  // The graph of medicine's ids belong to no code system, and its embedding is keyed by them as they are.
  if (/^\d+\tC\d{7}$/.test(line)) {
    const table = await services.tables.open(path, { columns: ['id', 'CUI'] });
    const rows = await readFilledRows(table, table.columns, services.log);
    const ids = from?.system ? keysOf(rows, 'from', from.system) : rows.map(([id]) => id);
    return zip(ids, keysOf(rows, 'to', 'CUI'));
  }
  const rows = await readLinkTable(spec, option, services);
  return zip(keysOf(rows, 'from', from?.system), keysOf(rows, 'to', to?.system));
}

function zip(sources: (string | undefined)[], targets: (string | undefined)[]): Link[] {
  return sources.flatMap((source, row) => (source && targets[row] ? [[source, targets[row]] as const] : []));
}

/** A line is an ingredient's CUI, then its NDCs. */
async function readIngredientList(path: string, { tables }: ReadingServices): Promise<string[][]> {
  const rows: string[][] = [];
  for await (const line of tables.lines(path)) {
    const [ingredient, ...ndcs] = line.trim().split(/\s+/);
    for (const ndc of ndcs) rows.push([ndc, ingredient]);
  }
  return rows;
}

async function readLinkTable(
  { path, from, to }: MapOptions,
  option: OptionPath,
  { tables, log }: ReadingServices,
) {
  const named = [from?.column, to?.column].filter((name) => name !== undefined);
  const table = await openPlainTable(
    path,
    { system: from?.system, columns: named.length > 0 ? named : undefined },
    tables,
  );
  const source = from?.column && table.column(from.column, [...option, 'from', 'column']);
  const target = to?.column && table.column(to.column, [...option, 'to', 'column']);
  const others = table.columns.filter((column) => column !== source && column !== target);
  if (named.length < 2 && table.columns.length !== 2) {
    throw new InputError(
      `Say which columns of ${path} to map \`from\` and \`to\`: ${table.columns.slice(0, 20).join(', ')}.`,
      { option },
    );
  }
  return readFilledRows(table, [source ?? others[0], target ?? others.at(-1)!], log);
}
