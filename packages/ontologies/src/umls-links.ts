import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalKey, isOfSystem, systemOf } from '@medvec/codes';
import { InputError, remember, suggest, type OptionPath } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import { cuiKey, hasCode, readUmls, sourceKey, umlsSystems } from './umls.js';
import type { ReadingServices } from './services.js';
import type { Link } from './concept-map.js';

/** Links these keys to CUIs, through a META folder or just its MRCONSO.RRF. NDCs go to their ingredients. */
export async function readUmlsLinks(
  path: string,
  keys: ReadonlySet<string>,
  { tables, log }: ReadingServices,
): Promise<Link[]> {
  const isFolder = statSync(path).isDirectory();
  const links: Link[] = [];
  const ingredients = new Set<string>();
  const names = isFolder ? fileIn(path, 'MRCONSO') : path;
  for await (const rows of readUmls(
    names,
    'MRCONSO',
    { select: ['CUI', 'SAB', 'TTY', 'CODE'], where: hasCode },
    tables,
  )) {
    for (const [cui, source, termType, code] of rows) {
      const key = sourceKey(source, code)!;
      if (keys.has(key)) links.push([key, cuiKey(cui)]);
      if (source === 'RXNORM' && termType === 'IN') ingredients.add(cui);
    }
  }
  if (![...keys].some((key) => systemOf(key) === 'NDC')) return links;
  if (!isFolder) {
    log.info('To map NDCs as well, name the folder that holds MRCONSO.RRF, MRREL.RRF and MRSAT.RRF.');
    return links;
  }

  const ingredientsOf = await readComposition(fileIn(path, 'MRREL'), ingredients, tables);
  const attributes = { select: ['CUI', 'ATV'], where: `ATN = 'NDC' AND SAB = 'RXNORM'` };
  for await (const rows of readUmls(fileIn(path, 'MRSAT'), 'MRSAT', attributes, tables)) {
    for (const [drug, ndc] of rows) {
      const key = canonicalKey(ndc, 'NDC');
      if (key && keys.has(key)) links.push(...ingredientsOf(drug).map((cui): Link => [key, cuiKey(cui)]));
    }
  }
  return links;
}

/** Links these keys, be they CUIs or codes, to the codes of one system that have the same CUI. */
export async function readSourceLinks(
  path: string,
  keys: ReadonlySet<string>,
  { system, option }: { system: string; option: OptionPath },
  { tables }: ReadingServices,
): Promise<Link[]> {
  if (!umlsSystems.includes(system)) {
    throw new InputError(`UMLS cannot map to "${system}". ${suggest(system, ['CUI', ...umlsSystems])}`, {
      option,
    });
  }
  const [sources, targets] = [new Map<string, string[]>(), new Map<string, Set<string>>()];
  const names = statSync(path).isDirectory() ? fileIn(path, 'MRCONSO') : path;
  for await (const rows of readUmls(
    names,
    'MRCONSO',
    { select: ['CUI', 'SAB', 'CODE'], where: hasCode },
    tables,
  )) {
    for (const [cui, source, code] of rows) {
      const key = sourceKey(source, code)!;
      if (keys.has(key)) remember(sources, cui, () => []).push(key);
      if (isOfSystem(key, system)) remember(targets, cui, () => new Set()).add(key);
    }
  }
  return [...targets].flatMap(([cui, codes]) =>
    [cuiKey(cui), ...(sources.get(cui) ?? [])].flatMap((from) => [...codes].map((to): Link => [from, to])),
  );
}

function fileIn(folder: string, name: string): string {
  const path = [`${name}.RRF`, `${name}.RRF.gz`].map((file) => join(folder, file)).find(existsSync);
  if (!path) throw new InputError(`${folder} has no ${name}.RRF. Name the META folder of a UMLS release.`);
  return path;
}

/**
 * In RxNorm a pack contains drugs, a branded drug is the trade name of a clinical one, a drug consists of
 * components, and a component has an ingredient.
 */
async function readComposition(path: string, ingredients: ReadonlySet<string>, tables: Tables) {
  const parts = new Map<string, Set<string>>();
  const where = `SAB = 'RXNORM' AND RELA IN ('contains', 'tradename_of', 'consists_of', 'has_ingredient')`;
  // A row states what its second concept is to its first.
  for await (const rows of readUmls(path, 'MRREL', { select: ['CUI2', 'RELA', 'CUI1'], where }, tables)) {
    for (const [whole, relation, part] of rows) {
      // A branded drug's "ingredient" is its brand name, which may stand for other mixtures too.
      if (relation === 'has_ingredient' && !ingredients.has(part)) continue;
      parts.set(whole, (parts.get(whole) ?? new Set<string>()).add(part));
    }
  }
  return (drug: string) => {
    const reached = new Set([drug]);
    for (const whole of reached) parts.get(whole)?.forEach((part) => reached.add(part));
    return [...reached].filter((cui) => ingredients.has(cui));
  };
}
