import { conceptKey } from '@medvec/codes';
import { InputError } from '@medvec/core';
import { firstLinesOf, quoteText, type Tables } from '@medvec/tables';

/** The columns of the Metathesaurus's Rich Release Format. */
const columnsOf = {
  MRCONSO: 'CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF',
  MRREL: 'CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF',
  MRSAT: 'CUI LUI SUI METAUI STYPE CODE ATUI SATUI ATN SAB ATV SUPPRESS CVF',
  MRSTY: 'CUI TUI STN STY ATUI CVF',
};

/** The code system of each UMLS source that has one here. */
const systemOfSource = new Map([
  ['ICD9CM', 'ICD9CM'],
  ['ICD10CM', 'ICD10CM'],
  ['ICD10PCS', 'ICD10PCS'],
  ['ICD10', 'ICD10'],
  ['CPT', 'CPT4'],
  ['HCPT', 'CPT4'],
  ['HCPCS', 'HCPCS'],
  ['LNC', 'LOINC'],
  ['RXNORM', 'RxNorm'],
  ['SNOMEDCT_US', 'SNOMED'],
  ['SNOMEDCT', 'SNOMED'],
]);

export const umlsSystems = [...new Set(systemOfSource.values()), 'ICD9Proc'];

/** A SQL condition for the rows of MRCONSO that `sourceKey` can read. */
export const hasCode = `SAB IN (${[...systemOfSource.keys()].map(quoteText).join(', ')})`;

/** Whether a file's rows start with a CUI and a pipe, and end in a pipe. */
export async function isUmlsFile(path: string): Promise<boolean> {
  return /^C\d{7}\|.*\|$/.test((await firstLinesOf(path))[0] ?? '');
}

/** Whether SUPPRESS marks a row as obsolete, or as suppressed by an editor or by its kind. */
export function isSuppressed(flag: string): boolean {
  return /^[OEY]$/.test(flag);
}

export function cuiKey(cui: string): string {
  return conceptKey('CUI', cui);
}

/** The key of a code as MRCONSO gives it. Its ICD9CM holds procedures too, with two digits before the dot. */
export function sourceKey(source: string, code: string): string | undefined {
  const system = source === 'ICD9CM' && /^\d\d(\.|$)/.test(code) ? 'ICD9Proc' : systemOfSource.get(source);
  return system && conceptKey(system, code);
}

/** Streams the rows of a UMLS file that meet a SQL condition. */
export async function* readUmls(
  path: string,
  file: keyof typeof columnsOf,
  { select, where = 'true' }: { select: string[]; where?: string },
  tables: Tables,
): AsyncGenerator<string[][]> {
  const table = await tables.open(path, {
    columns: columnsOf[file].split(' '),
    delimiter: '|',
    quoted: false,
  });
  const cells = select.map((column) => `coalesce(${column}, '')`);
  yield* tables.stream<string[]>(`SELECT ${cells.join(', ')} FROM ${await table.relation()} WHERE ${where}`);
  if (table.ragged.count > 0) {
    throw new InputError(
      `${path}:${table.ragged.lines[0]}: This is not a row of ${file}. Was the file cut short?`,
    );
  }
}
