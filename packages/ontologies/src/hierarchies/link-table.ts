import { canonicalKey, conceptKey, placeCode, type SystemRule } from '@medvec/codes';
import type { FileOf } from '../options.js';
import { bothCodes, chooseColumns, openPlainTable, readFilledRows, withKeys } from '../plain-table.js';
import type { ReadingServices } from '../services.js';

export type Link = [child: string, parent: string];

const roles = ['child', 'parent'];

/** A table of children and parents. A parent need not be a code: it may be a range, or the name of a class. */
export async function readLinkTable(
  file: FileOf<'hierarchy'>,
  { tables, log }: ReadingServices,
): Promise<Link[]> {
  const table = await openPlainTable(file.path, file, tables, roles);
  const codes = bothCodes(chooseColumns(table, roles, file), file.system);
  // Each row is the child, the parent, and then for each the cell that tells its system.
  const rows = await readFilledRows(table, { codes }, log);
  const nodes = rows.map(
    (row) => codes.map(({ system }, side) => nodeOf(row[side], system, row[2 + side])) as Link,
  );
  const parents = new Set(nodes.map(([, parent]) => parent));

  // Only a child with no children of its own must be a code.
  const leaves = rows.flatMap(([child, , told], row) =>
    parents.has(nodes[row][0]) ? [] : [[child, nodes[row][1], told]],
  );
  const keyed = leaves.length > 0 ? withKeys(leaves, [codes[0]], file.path, log) : [];
  return [
    ...keyed.map(([child, parent]): Link => [child, parent]),
    ...nodes.filter(([child]) => parents.has(child)),
  ];
}

function nodeOf(cell: string, rule: SystemRule | undefined, told: string): string {
  if (rule === undefined) return canonicalKey(cell) ?? cell;
  const { system, code } = placeCode(rule, told, cell);
  return system ? (canonicalKey(code, system) ?? conceptKey(system, code)) : cell;
}
