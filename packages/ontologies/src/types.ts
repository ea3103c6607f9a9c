import { onlyFile } from '@medvec/tables';
import type { FileOf } from './options.js';
import { chooseColumns, openPlainTable, readKeyedRows } from './plain-table.js';
import type { ReadingServices } from './services.js';
import { isUmlsFile, readUmls } from './umls.js';

export type TypeFile = FileOf<'types'>;
/** Each concept's types. */
export type Types = Map<string, readonly string[]>;

export async function readTypes(file: TypeFile, { tables, log }: ReadingServices): Promise<Types> {
  const path = onlyFile(file.types, ['types']);
  if (await isUmlsFile(path)) return readSemanticTypes(path, tables);
  const table = await openPlainTable(path, file, tables);
  const [column, name] = chooseColumns(table, ['concept', 'type'], file);
  const rows = await readKeyedRows(table, { codes: [{ column, system: file.system }], filled: [name] }, log);
  const types: Types = new Map();
  for (const [key, type] of rows) types.set(key, [...new Set(types.get(key)).add(type)]);
  return types;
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
