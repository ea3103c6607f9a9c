import { basename } from 'node:path';
import { bareCode } from '@medvec/codes';
import { compareText, countOf, listOf } from '@medvec/core';
import { quoteText } from '@medvec/tables';
import type { ReadingServices } from '../services.js';
import { cuiKey, isSuppressed, readUmls } from '../umls.js';
import { checkKnown, descendantsOf, neededBeside, unknownBranch } from './terminology.js';
import type { Terminology, TerminologyFile } from './terminology.js';

/** The names of CUIs in MRCONSO. A domain is a semantic type of MRSTY, and a branch follows MRREL's children. */
export async function readUmlsTerminology(
  file: TerminologyFile,
  services: ReadingServices,
): Promise<Terminology> {
  const { tables, log } = services;
  const [sources, languages] = [listOf(file.source), listOf(file.language ?? 'ENG')];
  const [domain, branch] = [await domainOf(file, services), await branchOf(file, services)];
  const seen = { sources: new Set<string>(), languages: new Set<string>(), roots: new Set<string>() };
  const roots = listOf(file.branch).map(bareCode);
  const names: { concept: string; name: string; rank: number }[] = [];
  let suppressed = 0;
  const select = ['CUI', 'LAT', 'SAB', 'SUPPRESS', 'TS || STT || ISPREF', 'TTY', 'STR'];
  for await (const rows of readUmls(file.path, 'MRCONSO', { select }, tables)) {
    for (const [cui, language, source, suppress, status, termType, name] of rows) {
      seen.sources.add(source);
      seen.languages.add(language);
      if (roots.includes(cui)) seen.roots.add(cui);
      if (!languages.includes(language) || (file.source && !sources.includes(source))) continue;
      if (domain?.has(cui) === false || branch?.has(cui) === false) continue;
      if (isSuppressed(suppress)) suppressed++;
      else {
        const preference = status === 'PPFY' ? 0 : /^(PT|MH|PN)$/.test(termType) ? 1 : 2;
        names.push({ concept: cuiKey(cui), name, rank: 3 * languages.indexOf(language) + preference });
      }
    }
  }
  checkKnown(file, 'source', seen.sources);
  checkKnown({ ...file, language: languages }, 'language', seen.languages);
  const unknown = roots.find((root) => !seen.roots.has(root));
  if (unknown) throw unknownBranch(file, unknown, 'CUI:C0012634');
  if (suppressed > 0)
    log.info(`${basename(file.path)}: left out ${countOf(suppressed, 'suppressed or obsolete name')}.`);

  names.sort((a, b) => compareText(a.concept, b.concept) || a.rank - b.rank || compareText(a.name, b.name));
  return {
    terms: names.map(({ concept, name }) => ({ concept, name })),
    otherIds: new Map(names.map(({ concept }) => [bareCode(concept), concept])),
  };
}

async function domainOf(
  file: TerminologyFile,
  { tables }: ReadingServices,
): Promise<Set<string> | undefined> {
  if (!file.domain) return undefined;
  const [wanted, known, cuis] = [listOf(file.domain), new Set<string>(), new Set<string>()];
  const path = neededBeside(file, 'MRSTY', 'domain');
  for await (const rows of readUmls(path, 'MRSTY', { select: ['CUI', 'TUI', 'STY'] }, tables)) {
    for (const [cui, ...types] of rows) {
      for (const type of types) known.add(type);
      if (types.some((type) => wanted.includes(type))) cuis.add(cui);
    }
  }
  checkKnown({ ...file, path }, 'domain', known);
  return cuis;
}

async function branchOf(
  file: TerminologyFile,
  { tables }: ReadingServices,
): Promise<Set<string> | undefined> {
  if (!file.branch) return undefined;
  const path = neededBeside(file, 'MRREL', 'branch');
  const inSources = file.source ? ` AND SAB IN (${listOf(file.source).map(quoteText).join(', ')})` : '';
  const links: string[][][] = [];
  const query = { select: ['CUI1', 'CUI2'], where: `REL = 'CHD'${inSources}` };
  for await (const rows of readUmls(path, 'MRREL', query, tables)) links.push(rows);
  return descendantsOf(listOf(file.branch).map(bareCode), links.flat());
}
