import { basename } from 'node:path';
import { compareText, countOf, InputError, listOf, nearestFirst, remember } from '@medvec/core';
import { expandPath, firstLinesOf, quoteText, type Tables } from '@medvec/tables';
import type { FileOf } from './options.js';
import { bothCodes, chooseColumns, openPlainTable, readKeyedRows } from './plain-table.js';
import type { ReadingServices } from './services.js';
import { cuiKey, isUmlsFile, readUmls } from './umls.js';

export type PairFile = FileOf<'pairs'>;

/** The targets of each query. */
export type Pairs = Map<string, Set<string>>;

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

async function readPairFile(path: string, spec: PairFile, { tables, log }: ReadingServices): Promise<Pair[]> {
  if (await isUmlsFile(path)) return readRelation(path, listOf(spec.relation), tables);
  if (spec.relation) {
    throw new InputError(`${path} is not MRREL.RRF, so it has no relations to choose from.`, {
      option: ['relation'],
    });
  }
  if ((await firstLinesOf(path, 3)).some((line) => listLine.test(line))) return readLists(path, tables);

  const table = await openPlainTable(path, spec, tables);
  const codes = bothCodes(chooseColumns(table, ['query', 'target'], spec), spec.system);
  return (await readKeyedRows(table, { codes }, log)).map(([query, target]) => [query, target]);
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
