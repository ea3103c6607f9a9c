import { basename } from 'node:path';
import { categoryOf, systemOf } from '@medvec/codes';
import { InputError, isInputError, type OptionPath } from '@medvec/core';
import { expandPath } from '@medvec/tables';
import { unpack, type NamedFile } from './code-books/archive.js';
import { publishedFiles, readCmsList } from './code-books/published.js';
import { isConceptTable, readOmopNames } from './omop-concepts.js';
import type { FileOf } from './options.js';
import { columnsBeside, openPlainTable, readKeyedRows, withKeys } from './plain-table.js';
import type { ReadingServices } from './services.js';
import { readPreferredNames, type Wanted } from './umls-names.js';
import { isUmlsFile } from './umls.js';

export type LabelFile = FileOf<'labels'>;

/** Gives the names that it has for these keys. */
export type Labels = (keys: readonly string[]) => Promise<Map<string, string>>;

/** Gives at least the names that are wanted. */
type Search = (wanted: Wanted) => Map<string, string> | Promise<Map<string, string>>;

/** Tables are read at once. MRCONSO and CONCEPT have millions of names, so they are searched each time. The first file wins. */
export async function openLabels(specs: readonly LabelFile[], services: ReadingServices) {
  const searches: Search[] = [];
  for (const [index, spec] of specs.entries()) {
    for (const path of expandPath(spec.path)) {
      for (const file of await unpack(path, services.tables)) {
        const blameArchive = (error: unknown): never => {
          if (file.path === path || !isInputError(error)) throw error;
          const message = error.message.replaceAll(file.path, `${file.name} in ${path}`);
          throw new InputError(message, { option: error.option, cause: error });
        };
        searches.push(await openFile(file, spec, [index], services).catch(blameArchive));
      }
    }
  }
  return async (wanted: Wanted): Promise<Map<string, string>> => {
    const labels = new Map<string, string>();
    for (const search of searches) {
      const names = await search(wanted);
      const keys =
        'systems' in wanted
          ? [...names.keys()].filter((key) => wanted.systems.includes(systemOf(key)))
          : wanted;
      for (const key of keys) if (names.has(key) && !labels.has(key)) labels.set(key, names.get(key)!);
    }
    return labels;
  };
}

async function openFile(
  { path, name }: NamedFile,
  spec: LabelFile,
  option: OptionPath,
  services: ReadingServices,
): Promise<Search> {
  const { tables, log } = services;
  if (await isUmlsFile(path)) return (wanted) => readPreferredNames(path, wanted, tables);
  const hasColumns = Boolean(spec.code ?? spec.label);
  if (!hasColumns && (await isConceptTable(path))) return (wanted) => readOmopNames(path, wanted, services);

  const published = publishedFiles.find((file) => file.name.test(name));
  const listed = hasColumns ? [] : await (published?.read ?? readCmsList)(path, tables);
  // One archive may hold two systems, and the option can name only one.
  const isUnpacked = basename(path) !== name;
  const system = isUnpacked ? (published?.system ?? spec.system) : (spec.system ?? published?.system);
  const rows =
    listed.length > 0
      ? withKeys(listed, [{ column: '', system, option: [...option, 'system'] }], name, log)
      : await readColumns({ ...spec, path, system }, option, services);
  const names = new Map(rows.reverse().flatMap(([key, label]) => (label ? [[key, label] as const] : [])));
  return listed.length > 0 && published?.system === 'NDC' ? byProduct(names) : () => names;
}

/** Names each package of a drug by its product. */
function byProduct(packages: Map<string, string>): Search {
  const products = new Map([...packages].map(([key, name]) => [categoryOf(key)!, name]));
  return (wanted) => {
    if ('systems' in wanted) return products;
    const named = wanted.map((key) => [key, products.get(categoryOf(key)!)] as const);
    return new Map(named.flatMap(([key, name]) => (name ? [[key, name] as const] : [])));
  };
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
