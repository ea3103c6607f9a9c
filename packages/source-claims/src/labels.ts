import { conceptKey, readCode, type OptionPath } from '@medvec/core';
import { fullKey, placeCode, type Concept } from './code-cells.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import type { LabelsOptions } from './options.js';
import { blameSql, reshape } from './reshape.js';

/** Names for these concepts only, since a dictionary such as OMOP's has millions of rows. */
export async function readLabels(
  engine: DuckDbEngine,
  options: LabelsOptions[],
  concepts: Concept[],
): Promise<Map<string, string>> {
  const wanted = new Set(concepts.map(({ key }) => key));
  const names = new Map<string, string>();
  for (const [index, table] of options.entries()) {
    const option = ['labels', index];
    const reading = addNames(engine, table, wanted, names, option);
    await (table.sql === undefined ? reading : blameSql([...option, 'sql'], reading));
  }
  return new Map(
    concepts.flatMap((concept) => {
      const name = names.get(concept.key);
      if (name === undefined) return [];
      return [[fullKey(concept), concept.suffix === undefined ? name : `${name} (${concept.suffix})`]];
    }),
  );
}

async function addNames(
  engine: DuckDbEngine,
  table: LabelsOptions,
  wanted: Set<string>,
  names: Map<string, string>,
  option: OptionPath,
) {
  const systemColumn = typeof table.system === 'string' ? undefined : table.system.column;
  let files = await engine.open(table, [table.code, table.label]);
  if (table.sql !== undefined)
    files = [await reshape(engine.tables, table.sql, { data: files }, [...option, 'sql'])];
  for (const file of files) {
    const cell = (name: string, key: string) =>
      `coalesce(trim(${file.cell(file.header.column(name, [...option, key]))}), '')`;
    const select = `
      SELECT DISTINCT ${systemColumn ? cell(systemColumn, 'system') : "''"}, ${cell(table.code, 'code')}, ${cell(table.label, 'label')}
      FROM ${file.from} ORDER BY 1, 2, 3`;
    for await (const rows of engine.tables.stream<string[]>(select)) {
      for (const [told, written, name] of rows) {
        const { system, code } = placeCode(table.system, told, written);
        const canonical = system && readCode(system, code).code;
        const key = canonical && conceptKey(system, canonical);
        if (key && name && wanted.has(key) && !names.has(key)) names.set(key, name);
      }
    }
  }
}
