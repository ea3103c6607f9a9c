import { basename } from 'node:path';
import { systemOf } from '@medvec/codes';
import { InputError, type OptionPath } from '@medvec/core';
import { expandPath, firstLinesOf } from '@medvec/tables';
import type { FileOf } from './options.js';
import { columnsBeside, openPlainTable, readKeyedRows, withKeys } from './plain-table.js';
import type { ReadingServices } from './services.js';
import { readPreferredNames, type Wanted } from './umls-names.js';
import { isUmlsFile } from './umls.js';

export type LabelFile = FileOf<'labels'>;

/** A code, then spaces, then its description, as in CMS32_DESC_LONG_DX.txt and icd10cm_codes_2025.txt. */
const cmsLine = /^([A-Z]?\d[0-9A-Z]{1,6}) +([^\t|,;][^\t|]*)$/;

/** CMS's lists differ only in their names. */
const cmsSystems: [RegExp, string][] = [
  [/^CMS\d+_DESC_(LONG|SHORT)_DX\./i, 'ICD9CM'],
  [/^CMS\d+_DESC_(LONG|SHORT)_SG\./i, 'ICD9Proc'],
  [/^icd10cm[-_]codes/i, 'ICD10CM'],
  [/^icd10pcs[-_]codes/i, 'ICD10PCS'],
];

/** Gives the names that it has for these keys. */
export type Labels = (keys: readonly string[]) => Promise<Map<string, string>>;

/** Tables are read at once. MRCONSO has millions of names, so it is searched each time. The first file wins. */
export async function openLabels(specs: readonly LabelFile[], services: ReadingServices) {
  const files: ((wanted: Wanted) => Promise<Map<string, string>>)[] = [];
  for (const [index, spec] of specs.entries()) {
    for (const path of expandPath(spec.path)) {
      const table = (await isUmlsFile(path))
        ? undefined
        : await readLabelTable({ ...spec, path }, [index], services);
      files.push(async (wanted) => table ?? readPreferredNames(path, wanted, services.tables));
    }
  }
  return async (wanted: Wanted): Promise<Map<string, string>> => {
    const labels = new Map<string, string>();
    for (const file of files) {
      const names = await file(wanted);
      const keys =
        'systems' in wanted
          ? [...names.keys()].filter((key) => wanted.systems.includes(systemOf(key)))
          : wanted;
      for (const key of keys) if (names.has(key) && !labels.has(key)) labels.set(key, names.get(key)!);
    }
    return labels;
  };
}

async function readLabelTable(spec: LabelFile, option: OptionPath, services: ReadingServices) {
  const [first = ''] = await firstLinesOf(spec.path);
  const isList = !spec.code && !spec.label && cmsLine.test(first);
  const system = spec.system ?? cmsSystems.find(([name]) => name.test(basename(spec.path)))?.[1];
  const rows = await (isList ? readCmsList : readColumns)({ ...spec, system }, option, services);
  return new Map(rows.reverse().map(([key, label]) => [key, label]));
}

async function readColumns(
  { path, code, label, system }: LabelFile,
  option: OptionPath,
  { tables, log }: ReadingServices,
) {
  const named = [code, label].filter((name) => name !== undefined);
  const table = await openPlainTable(path, { system, columns: named.length > 0 ? named : undefined }, tables);
  const codes = code
    ? table.column(code, [...option, 'code'])
    : (table.find('concept')[0] ?? table.find('code')[0] ?? columnsBeside(table, system)[0]);
  const others = columnsBeside(table, system).filter((column) => column !== codes);
  if (others.length === 0) throw new InputError(`${path} has only one column, and so no names.`, { option });
  if (!label && others.length !== 1 && table.find('label').length === 0) {
    throw new InputError(
      `Say which column of ${path} holds the names, with \`label\`: ${others.join(', ')}.`,
      {
        option: [...option, 'label'],
      },
    );
  }
  const names =
    !label && others.length === 1 ? others[0] : table.column(label ?? 'label', [...option, 'label']);
  return readKeyedRows(
    table,
    { codes: [{ column: codes, system, option: [...option, 'system'] }], filled: [names] },
    log,
  );
}

async function readCmsList(
  { path, system }: LabelFile,
  option: OptionPath,
  { tables, log }: ReadingServices,
) {
  const rows: string[][] = [];
  for await (const line of tables.lines(path)) {
    const [code, ...words] = line.trim().split(/\s+/);
    if (words.length > 0) rows.push([code, words.join(' ')]);
  }
  return withKeys(rows, [{ column: '', system, option: [...option, 'system'] }], path, log);
}
