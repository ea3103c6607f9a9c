import { basename } from 'node:path';
import { bareCode, canonicalKey } from '@medvec/codes';
import { InputError, listOf } from '@medvec/core';
import { firstLinesOf } from '@medvec/tables';
import { orderFileLine } from '../code-books/published.js';
import type { ReadingServices } from '../services.js';
import {
  partialRelease,
  refuseFilters,
  unknownBranch,
  type Terminology,
  type TerminologyFile,
} from './terminology.js';

/** A file with fewer codes was picked out by someone, and is not held to be the whole book. */
const mostInExtract = 1000;

/** How the last chapter but the emergency codes ends, in each system. */
const lastCodes = { ICD10CM: 'Z99', ICD10PCS: 'X' };

export async function isOrderFile(path: string): Promise<boolean> {
  return (
    /^icd10(cm|pcs)[-_]order.*\.txt/i.test(basename(path)) ||
    orderFileLine.test((await firstLinesOf(path))[0] ?? '')
  );
}

/** The codes and categories of ICD-10-CM's order file, or ICD-10-PCS's, by their long descriptions. */
export async function readOrderFileTerminology(
  file: TerminologyFile,
  { tables }: ReadingServices,
): Promise<Terminology> {
  refuseFilters(file, 'An order file', ['domain', 'source', 'language']);
  const { path } = file;
  const rows: { code: string; concept: string; name: string; place: number; isHeading: boolean }[] = [];
  let system: keyof typeof lastCodes | undefined;
  let number = 0;
  for await (const written of tables.lines(path)) {
    number++;
    const line = written.trim();
    if (!line) continue;
    const [, code = '', name] = orderFileLine.exec(line) ?? [];
    system ??= /^\d/.test(code) || /pcs/i.test(basename(path)) ? 'ICD10PCS' : 'ICD10CM';
    const concept = canonicalKey(code, system);
    if (!concept) {
      throw new InputError(
        `${path}:${number}: This is not a line of an order file: a number, a code, 0 or 1, and two descriptions. ` +
          'Was the file cut short, or edited?',
        { option: ['path'] },
      );
    }
    rows.push({
      code,
      concept,
      name: name.trim(),
      place: parseInt(line, 10),
      isHeading: /^\S+ \S+ +0/.test(line),
    });
  }

  const last = rows.at(-1);
  if (last?.isHeading) throw partialRelease(path, `the codes below ${bareCode(last.concept)}`);
  if (rows.length > mostInExtract) {
    const gap = rows.findIndex(({ place }, at) => place !== at + 1);
    if (gap >= 0) throw partialRelease(path, `the line numbered ${gap + 1}`);
    if (!rows.some(({ code }) => code.startsWith(lastCodes[system!])))
      throw partialRelease(path, `the codes after ${bareCode(last!.concept)}`);
  }
  const roots = listOf(file.branch).map((root) => {
    const start = bareCode(root).replace('.', '').toUpperCase();
    if (rows.some(({ code }) => code.startsWith(start))) return start;
    throw unknownBranch(file, root, rows[0]?.concept ?? 'ICD10CM:E11');
  });
  const kept = rows.filter(({ code }) => !file.branch || roots.some((root) => code.startsWith(root)));
  return {
    terms: kept.map(({ concept, name }) => ({ concept, name })),
    otherIds: new Map(
      kept.flatMap(({ code, concept }) => [code, bareCode(concept)].map((id) => [id, concept] as const)),
    ),
  };
}
