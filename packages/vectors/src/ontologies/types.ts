import { onlyFile } from '../only-file.js';
import type { ReadingServices } from '../services.js';
import {
  chooseColumns,
  collectNames,
  openPlainTable,
  readFilledRows,
  type PlainTableOptions,
} from './plain-table.js';
import { isUmlsFile, readUmls } from './umls.js';

/** Each concept's types, from MRSTY.RRF or a plain table. */
export async function readTypes(
  pattern: string,
  options: PlainTableOptions,
  { tables, log }: ReadingServices,
): Promise<Map<string, readonly string[]>> {
  const path = onlyFile(pattern, ['types']);
  if (await isUmlsFile(path)) return readSemanticTypes(path, tables);
  const table = await openPlainTable(path, options, tables);
  const columns = chooseColumns(table, ['concept', 'type'], options.columns);
  const rows = await readFilledRows(table, columns, log);
  return collectNames(rows, options.system, { path, column: columns[0] }, log);
}

async function readSemanticTypes(path: string, tables: ReadingServices['tables']) {
  const types = new Map<string, readonly string[]>();
  // Millions of concepts share a few hundred lists of types.
  const lists = new Map<string, string[]>();
  for await (const rows of readUmls(path, 'MRSTY', { select: [`'CUI:' || CUI`, 'STY'] }, tables)) {
    for (const [key, type] of rows) {
      const earlier = types.get(key) ?? [];
      if (earlier.includes(type)) continue;
      const list = [...earlier, type];
      const name = list.join('|');
      if (!lists.has(name)) lists.set(name, list);
      types.set(key, lists.get(name)!);
    }
  }
  return types;
}
