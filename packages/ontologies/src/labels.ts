import { basename } from 'node:path';
import { categoryOf, systemOf } from '@medvec/codes';
import { Gate, InputError, isInputError, type OptionPath } from '@medvec/core';
import { expandPath, recordsColumn } from '@medvec/tables';
import { unpack, type NamedFile } from './code-books/archive.js';
import { publishedFiles, readCmsList } from './code-books/published.js';
import { isConceptTable, readOmopNames } from './omop-concepts.js';
import type { FileOf } from './options.js';
import { columnsBeside, openPlainTable, readKeyedRows, withKeys } from './plain-table.js';
import { RecordedNames } from './recorded-names.js';
import type { ReadingServices } from './services.js';
import { readPreferredNames, type Wanted } from './umls-names.js';
import { isUmlsFile } from './umls.js';

export type LabelFile = FileOf<'labels'>;

/** Gives the names that it has for these keys. */
export type Labels = (keys: readonly string[]) => Promise<Map<string, string>>;

/** Gives at least the names that are wanted. */
type Search = (wanted: Wanted, gate: Gate) => Map<string, string> | Promise<Map<string, string>>;

interface Reading extends ReadingServices {
  recorded: RecordedNames;
  patientColumns: readonly string[];
}

/**
 * Tables are read at once. MRCONSO and CONCEPT have millions of names, so they are searched each time. The first file
 * wins. A table with a column of patients is records, whose wordings pass the gate.
 * @param patientColumns What the experiment's other tables call their patients.
 */
export async function openLabels(
  specs: readonly LabelFile[],
  services: ReadingServices,
  patientColumns: readonly string[] = [],
) {
  const reading = {
    tables: services.tables,
    log: services.log,
    recorded: new RecordedNames(),
    patientColumns,
  };
  const searches: Search[] = [];
  for (const [index, spec] of specs.entries()) {
    for (const path of expandPath(spec.path)) {
      for (const file of await unpack(path, services.tables)) {
        const blameArchive = (error: unknown): never => {
          if (file.path === path || !isInputError(error)) throw error;
          const message = error.message.replaceAll(file.path, `${file.name} in ${path}`);
          throw new InputError(message, { option: error.option, cause: error });
        };
        searches.push(await openFile(file, spec, [index], reading).catch(blameArchive));
      }
    }
  }
  return async (wanted: Wanted, gate = new Gate()): Promise<Map<string, string>> => {
    const labels = new Map<string, string>();
    for (const search of searches) {
      const names = await search(wanted, gate);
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
  services: Reading,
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
  if (listed.length === 0) return readColumns({ ...spec, path, system }, option, services);
  const names = firstNames(
    withKeys(listed, [{ column: '', system, option: [...option, 'system'] }], name, log),
  );
  return published?.system === 'NDC' ? byProduct(names) : () => names;
}

function firstNames(rows: string[][]): Map<string, string> {
  return new Map(rows.reverse().flatMap(([key, label]) => (label ? [[key, label] as const] : [])));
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
  { tables, log, recorded, patientColumns }: Reading,
): Promise<Search> {
  const named = [code, label].filter((name) => name !== undefined);
  const table = await openPlainTable(path, { system, columns: named.length > 0 ? named : undefined }, tables);
  const given = [...named, ...(code ? [] : ['concept'])].flatMap((name) => table.find(name));
  // A code book may start with `id`, which is also what some records call their patients.
  const known = patientColumns.filter((name) => code || table.find(name)[0] !== table.columns[0]);
  const records = recordsColumn(table, given, known);
  if (records && !records.countsPatients) {
    throw new InputError(
      `${path} has the column "${records.name}", so it seems to hold patients' records, and one patient's wording ` +
        "could become a label. Add a column of patients' ids, or give a code book.",
      { option: [...option, 'path'] },
    );
  }
  const free = columnsBeside(table, system).filter((column) => column !== records?.name);
  const codes = code
    ? table.column(code, [...option, 'code'])
    : (table.find('concept')[0] ?? table.find('code')[0] ?? free[0]);
  const others = free.filter((column) => column !== codes);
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
  const rows = await readKeyedRows(
    table,
    {
      codes: [{ column: codes, system, option: [...option, 'system'] }],
      filled: records ? [names, records.name] : [names],
      isGated: records !== undefined,
    },
    log,
  );
  if (!records) {
    const all = firstNames(rows);
    return () => all;
  }
  log.info(
    `${basename(path)} has the column "${records.name}", so a name is used only if enough patients have it.`,
  );
  for (const [key, wording, patient] of rows) recorded.add(key, wording, patient);
  return (_, gate) => recorded.through(gate);
}
