import { basename } from 'node:path';
import { expandPath, InputError, Options, Path, type OptionPath } from '@medvec/core';
import Type, { type Static } from 'typebox';
import { firstLinesOf } from '../file-start.js';
import type { ReadingServices } from '../services.js';
import { readKeys } from './key-column.js';
import { openPlainTable, readFilledRows } from './plain-table.js';
import { cuiKey, isUmlsFile, readUmls, sourceKey } from './umls.js';

export const labelOptions = Options({
  path: Path("A table of codes and their names, CMS's list of descriptions, or MRCONSO.RRF."),
  code: Type.Optional(
    Type.String({ description: 'The column of codes. By default `concept` or `code`, or the first.' }),
  ),
  label: Type.Optional(
    Type.String({ description: 'The column of names. By default `label`, or the second of two.' }),
  ),
  system: Type.Optional(Type.String({ description: 'The code system, where the codes are bare.' })),
});

export type LabelOptions = Static<typeof labelOptions>;

/** A code, then spaces, then its description, as in CMS32_DESC_LONG_DX.txt and icd10cm_codes_2025.txt. */
const CMS_LINE = /^([A-Z]?\d[0-9A-Z]{1,6}) +([^\t|,;][^\t|]*)$/;

/** CMS's lists differ only in their names. */
const CMS_SYSTEMS: [RegExp, string][] = [
  [/^CMS\d+_DESC_(LONG|SHORT)_DX\./i, 'ICD9CM'],
  [/^CMS\d+_DESC_(LONG|SHORT)_SG\./i, 'ICD9Proc'],
  [/^icd10cm[-_]codes/i, 'ICD10CM'],
  [/^icd10pcs[-_]codes/i, 'ICD10PCS'],
];

/** The names of concepts, or of just `keys`. Where files disagree, the first wins. */
export async function readLabels(
  specs: readonly LabelOptions[],
  services: ReadingServices,
  keys?: Iterable<string>,
): Promise<Map<string, string>> {
  const wanted = keys && new Set(keys);
  const isWanted = (key: string) => wanted?.has(key) ?? true;
  const labels = new Map<string, string>();
  for (const [index, spec] of specs.entries()) {
    for (const path of expandPath(spec.path)) {
      const named = (await isUmlsFile(path))
        ? await readPreferredNames(path, isWanted, services)
        : await readLabelTable({ ...spec, path }, [index], services);
      for (const [key, label] of named) if (isWanted(key) && !labels.has(key)) labels.set(key, label);
    }
  }
  return labels;
}

async function readLabelTable(spec: LabelOptions, option: OptionPath, services: ReadingServices) {
  const [first = ''] = await firstLinesOf(spec.path);
  const isList = !spec.code && !spec.label && CMS_LINE.test(first);
  const rows = isList ? await readCmsList(spec.path, services) : await readColumns(spec, option, services);
  const codes = rows.map(([code]) => code);
  const system = spec.system ?? CMS_SYSTEMS.find(([name]) => name.test(basename(spec.path)))?.[1];
  const keys = readKeys(codes, system, { path: spec.path, option: [...option, 'system'] }, services.log);
  return rows.filter(([code]) => keys.has(code)).map(([code, label]) => [keys.get(code)!, label] as const);
}

async function readColumns(
  { path, code, label, system }: LabelOptions,
  option: OptionPath,
  { tables, log }: ReadingServices,
) {
  const named = [code, label].filter((name) => name !== undefined);
  const table = await openPlainTable(path, { system, columns: named.length > 0 ? named : undefined }, tables);
  const codes = code
    ? table.column(code, [...option, 'code'])
    : (table.find('concept')[0] ?? table.find('code')[0] ?? table.columns[0]);
  const others = table.columns.filter((column) => column !== codes);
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
  return readFilledRows(table, [codes, names], log);
}

async function readCmsList(path: string, { tables }: ReadingServices) {
  const rows: string[][] = [];
  for await (const line of tables.lines(path)) {
    const [code, ...words] = line.trim().split(/\s+/);
    if (words.length > 0) rows.push([code, words.join(' ')]);
  }
  return rows;
}

/** The English name of each CUI and source code: the preferred one, or else the first. */
async function readPreferredNames(
  path: string,
  isWanted: (key: string) => boolean,
  { tables }: ReadingServices,
) {
  const names = new Map<string, string>();
  const preferred = new Set<string>();
  const offer = (key: string | undefined, name: string, isPreferred: boolean) => {
    if (!key || !isWanted(key) || preferred.has(key)) return;
    if (isPreferred) preferred.add(key);
    if (isPreferred || !names.has(key)) names.set(key, name);
  };
  const select = ['CUI', 'STR', 'TS || STT || ISPREF', 'SAB', 'TTY', 'CODE'];
  for await (const rows of readUmls(path, 'MRCONSO', { select, where: `LAT = 'ENG'` }, tables)) {
    for (const [cui, name, status, source, termType, code] of rows) {
      offer(cuiKey(cui), name, status === 'PPFY');
      offer(sourceKey(source, code), name, ['PT', 'HT', 'LC', 'IN', 'SCD', 'SBD'].includes(termType));
    }
  }
  return names;
}
