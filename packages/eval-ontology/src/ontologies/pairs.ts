import { basename } from 'node:path';
import {
  compareText,
  countOf,
  expandPath,
  indexKeys,
  InputError,
  listOf,
  nearestFirst,
  remember,
  type Log,
} from '@medvec/core';
import { quoteText, type Table, type Tables } from '@medvec/tables';
import {
  chooseColumns,
  cuiKey,
  firstLinesOf,
  isUmlsFile,
  openPlainTable,
  readFilledRows,
  readKeys,
  readUmls,
  type ReadingServices,
} from '@medvec/vectors';
import { nothingToScore } from '../measurement.js';

export interface PairFile {
  pairs: string;
  relation?: string | string[];
  columns?: string[];
  system?: string | string[];
}

/** The targets of each query. */
export type Pairs = Map<string, Set<string>>;

/** A query and its targets, as rows of an embedding. */
export interface Query {
  row: number;
  targets: number[];
}

type Pair = readonly [query: string, target: string];

/** A drug, then its diseases, each with a comma after it. The paper has a colon between, and cui2vec a tab. */
const listLine = /^C\d{7}(:C\d{7}(,C\d{7})*,?|\t"?(C\d{7},)+"?)$/;

export async function readPairs(spec: PairFile, services: ReadingServices): Promise<Pairs> {
  const pairs: Pairs = new Map();
  for (const path of expandPath(spec.pairs)) {
    const all = await readPairFile(path, spec, services);
    const distinct = all.filter(([query, target]) => query !== target);
    if (distinct.length === 0)
      throw new InputError(`${path} holds no pair of two concepts.`, { option: ['pairs'] });
    if (distinct.length < all.length) {
      services.log.info(
        `${basename(path)}: left out ${countOf(all.length - distinct.length, 'pair')} of a concept with itself.`,
      );
    }
    for (const [query, target] of distinct) remember(pairs, query, () => new Set()).add(target);
  }
  return pairs;
}

export function conceptsOf(pairs: Pairs): Set<string> {
  return new Set([...pairs].flatMap(([query, targets]) => [query, ...targets]));
}

/** The queries that have a target among these keys, in an order that the file's rows cannot change. */
export function queriesAmong(keys: readonly string[], pairs: Pairs): Query[] {
  const rowOf = indexKeys(keys);
  const rowsOf = (some: Iterable<string>) =>
    [...some].sort(compareText).flatMap((key) => rowOf.get(key) ?? []);
  const queries = rowsOf(pairs.keys())
    .map((row) => ({ row, targets: rowsOf(pairs.get(keys[row])!) }))
    .filter(({ targets }) => targets.length > 0);
  if (queries.length === 0) throw nothingToScore(keys, conceptsOf(pairs), 'never both ends of a pair');
  return queries;
}

/** The keys in each row's first two cells. Undefined for a row in which one is no code. */
export function readPairKeys(
  table: Table,
  columns: readonly string[],
  rows: readonly string[][],
  system: PairFile['system'],
  log: Log,
): (Pair | undefined)[] {
  const [queries, targets] = [0, 1].map((side) => {
    const place = { path: table.path, column: columns[side], option: ['system'] };
    const cells = rows.map((row) => row[side]);
    const keys = readKeys(cells, listOf(system).at(-side), place, log);
    return cells.map((cell) => keys.get(cell));
  });
  return queries.map((query, row) => (query && targets[row] ? [query, targets[row]] : undefined));
}

async function readPairFile(path: string, spec: PairFile, { tables, log }: ReadingServices): Promise<Pair[]> {
  if (await isUmlsFile(path)) return readRelation(path, listOf(spec.relation), tables);
  if (spec.relation) {
    throw new InputError(`${path} is not MRREL.RRF, so it has no relations to choose from.`, {
      option: ['relation'],
    });
  }
  if ((await firstLinesOf(path, 3)).some((line) => listLine.test(line))) return readLists(path, tables);

  const table = await openPlainTable(path, { columns: spec.columns, system: listOf(spec.system)[0] }, tables);
  const columns = chooseColumns(table, ['query', 'target'], spec.columns);
  const rows = await readFilledRows(table, columns, log);
  return readPairKeys(table, columns, rows, spec.system, log).filter((pair) => pair !== undefined);
}

async function readLists(path: string, tables: Tables): Promise<Pair[]> {
  const pairs: Pair[] = [];
  let line = 0;
  for await (const text of tables.lines(path)) {
    line++;
    const cuis = text.split(/[\s:,"]+/).filter(Boolean);
    if (cuis.every((cui) => /^C\d{7}$/.test(cui))) {
      for (const target of cuis.slice(1)) pairs.push([cuiKey(cuis[0]), cuiKey(target)]);
    } else if (pairs.length > 0 || /C\d{7}/.test(text)) {
      throw new InputError(
        `${path}:${line}: Expected a CUI and then a list of CUIs, as in C0003448:C0041296,`,
      );
    }
  }
  return pairs;
}

async function readRelation(path: string, relations: string[], tables: Tables): Promise<Pair[]> {
  const option = ['relation'];
  if (relations.length === 0) {
    throw new InputError(`Say which \`relation\` to take from ${path}, such as may_treat or may_prevent.`, {
      option,
    });
  }
  const pairs: Pair[] = [];
  const found = new Set<string>();
  // A row states what its second concept is to its first.
  const where = `RELA IN (${relations.map(quoteText).join(', ')})`;
  for await (const rows of readUmls(path, 'MRREL', { select: ['CUI2', 'RELA', 'CUI1'], where }, tables)) {
    for (const [query, relation, target] of rows) {
      pairs.push([cuiKey(query), cuiKey(target)]);
      found.add(relation);
    }
  }
  const missing = relations.find((relation) => !found.has(relation));
  if (missing === undefined) return pairs;

  for await (const rows of readUmls(path, 'MRREL', { select: ['RELA'], where: `RELA <> ''` }, tables)) {
    for (const [relation] of rows) found.add(relation);
  }
  const nearest = nearestFirst(missing, [...found].sort(compareText)).slice(0, 10);
  throw new InputError(`${path} has no relation "${missing}". The nearest: ${nearest.join(', ')}.`, {
    option,
  });
}
