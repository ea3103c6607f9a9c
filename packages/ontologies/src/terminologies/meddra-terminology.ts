import { basename } from 'node:path';
import { bareCode, conceptKey } from '@medvec/codes';
import { countOf, InputError, listOf, remember, type Term } from '@medvec/core';
import { firstLinesOf, type Tables } from '@medvec/tables';
import type { ReadingServices } from '../services.js';
import { checkKnown, fileBeside, partialRelease, refuseFilters, unknownBranch } from './terminology.js';
import type { PublishedTerm, Terminology, TerminologyFile } from './terminology.js';

const [code, text, flag] = [/^\d{8}$/, /./, /^[YN]$/];

/** The fields that are read from each file: their place, from 0, and their form. A `$` ends every field. */
const layouts = {
  llt: { llt_code: [0, code], llt_name: [1, text], pt_code: [2, code], llt_currency: [9, flag] },
  pt: { pt_code: [0, code], pt_name: [1, text], pt_soc_code: [3, code] },
  mdhier: {
    pt_code: [0, code],
    hlt_code: [1, code],
    hlgt_code: [2, code],
    soc_code: [3, code],
    soc_name: [7, text],
    soc_abbrev: [8, /^/],
    primary_soc_fg: [11, flag],
  },
} as const;

type Name = keyof typeof layouts;
type RowOf<Of extends Name> = Record<keyof (typeof layouts)[Of], string>;

const keyOf = (id: string) => conceptKey('MedDRA', id);

export async function isMeddraFile(path: string): Promise<boolean> {
  return (
    /^(llt|pt|mdhier)\.asc/i.test(basename(path)) || /^\d{8}\$.*\$$/.test((await firstLinesOf(path))[0] ?? '')
  );
}

/** A concept is a preferred term, and its current lowest-level terms are its names. */
export async function readMeddraTerminology(
  file: TerminologyFile,
  { tables, log }: ReadingServices,
): Promise<Terminology> {
  refuseFilters(file, 'A MedDRA release', ['source', 'language']);
  const [llt, pt, mdhier] = [
    await readFile(file, 'llt', tables),
    await readFile(file, 'pt', tables),
    await readFile(file, 'mdhier', tables),
  ];
  const primary = mdhier.rows.filter((row) => row.primary_soc_fg === 'Y');
  requireTerms(pt, llt);
  requireTerms(pt, mdhier);
  requireTerms(llt, pt);
  requireTerms({ path: mdhier.path, rows: primary }, pt, 'a primary organ class for ');

  const isKept = keeping(file, mdhier.rows, primary);
  const names = new Map<string, PublishedTerm[]>();
  for (const { pt_code: id, pt_name: name } of pt.rows)
    if (isKept(id)) names.set(id, [{ concept: keyOf(id), name, id: keyOf(id) }]);
  const otherIds = new Map([...names.keys()].map((id) => [id, keyOf(id)]));
  let retired = 0;
  for (const { llt_code: id, llt_name: name, pt_code: preferred, llt_currency: isCurrent } of llt.rows) {
    if (!names.has(preferred) || id === preferred) continue;
    // Old reports are coded to terms that are no longer current, and those still belong to their preferred term.
    for (const other of [id, keyOf(id)]) otherIds.set(other, keyOf(preferred));
    if (isCurrent === 'Y') names.get(preferred)!.push({ concept: keyOf(preferred), name, id: keyOf(id) });
    else retired++;
  }
  if (retired > 0) log.info(`${basename(llt.path)}: left out ${countOf(retired, 'non-current term')}.`);

  const classes = new Map<string, Term>();
  const organClasses = new Map<string, Term>();
  for (const { pt_code: id, soc_code: soc, soc_name: name } of primary)
    if (names.has(id))
      organClasses.set(
        keyOf(id),
        remember(classes, soc, () => ({ concept: keyOf(soc), name })),
      );
  return { terms: [...names.values()].flat(), otherIds, organClasses };
}

async function readFile<Of extends Name>(file: TerminologyFile, name: Of, tables: Tables) {
  const isNamed = basename(file.path).toLowerCase().startsWith(`${name}.`);
  const path = isNamed ? file.path : fileBeside(file, name.toUpperCase(), '.ASC');
  if (!path) {
    throw new InputError(
      `MedDRA needs ${name}.asc of the same release, in the same folder as ${file.path}.`,
      {
        option: ['path'],
      },
    );
  }
  const fields = Object.entries<readonly [number, RegExp]>(layouts[name]);
  const rows: RowOf<Of>[] = [];
  let number = 0;
  for await (const line of tables.lines(path)) {
    number++;
    if (!line.trim()) continue;
    const cells = line.split('$', 13);
    const row = fields.map(([field, [place, form]]) => {
      const cell = cells[place]?.trim();
      if (cell !== undefined && form.test(cell)) return [field, cell];
      throw new InputError(
        `${path}:${number}: This is not a row of MedDRA's ${name}.asc, whose field ${place + 1} is ${field}. ` +
          'Was the file cut short, or edited?',
        { option: ['path'] },
      );
    });
    rows.push(Object.fromEntries(row) as RowOf<Of>);
  }
  return { path, rows };
}

interface Listing {
  path: string;
  rows: { pt_code: string }[];
}

/** All three files list every preferred term, so each shows whether the others are whole. */
function requireTerms({ path, rows }: Listing, other: Listing, what = ''): void {
  const listed = new Set(rows.map((row) => row.pt_code));
  const lacking = new Set(other.rows.map((row) => row.pt_code).filter((id) => !listed.has(id)));
  if (lacking.size === 0) return;
  const terms = countOf(lacking.size, 'preferred term');
  throw partialRelease(path, `${what}${terms} of ${basename(other.path)}, such as ${[...lacking][0]}`);
}

/** A branch follows every path of the hierarchy, and a domain only the primary one. */
function keeping(file: TerminologyFile, paths: RowOf<'mdhier'>[], primary: RowOf<'mdhier'>[]) {
  const levelsOf = (row: RowOf<'mdhier'>) => [row.pt_code, row.hlt_code, row.hlgt_code, row.soc_code];
  const namesOf = (row: RowOf<'mdhier'>) => [row.soc_name, row.soc_abbrev];
  const termsOf = (rows: RowOf<'mdhier'>[], wanted: string[], of: typeof namesOf) =>
    new Set(rows.filter((row) => of(row).some((one) => wanted.includes(one))).map((row) => row.pt_code));
  const roots = listOf(file.branch).map(bareCode);
  const unknown = roots.find((root) => !paths.some((row) => levelsOf(row).includes(root)));
  if (unknown) throw unknownBranch(file, unknown, keyOf(paths[0]?.soc_code ?? '10028813'));
  checkKnown(file, 'domain', primary.flatMap(namesOf));
  const branch = file.branch && termsOf(paths, roots, levelsOf);
  const domain = file.domain && termsOf(primary, listOf(file.domain), namesOf);
  return (id: string) => (!branch || branch.has(id)) && (!domain || domain.has(id));
}
