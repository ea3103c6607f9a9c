import { firstLinesOf, type Tables } from '@medvec/tables';
import { openAthenaTable } from '../athena.js';

/** A publisher's file of names. */
export interface PublishedFile {
  system: string;
  /** Its name, by which it is known, also in an archive. Of a system's files in one archive, the first here is read. */
  name: RegExp;
  /** Codes as written, each with its name. None if the file is not laid out as published. */
  read(path: string, tables: Tables): Promise<string[][]>;
}

/** A reader of files with no header, whose every line holds a code and then a name. Their first line tells them. */
function lines(pattern: RegExp, first = pattern) {
  return async (path: string, tables: Tables) => {
    const rows: string[][] = [];
    if (!first.test((await firstLinesOf(path))[0] ?? '')) return rows;
    for await (const line of tables.lines(path)) {
      // A line of any other form is passed on as a code, to be counted as malformed.
      const [, code = line.trim(), name = ''] = pattern.exec(line.trim()) ?? [];
      if (code) rows.push([code, name.replace(/\s+/g, ' ').trim()]);
    }
    return rows;
  };
}

const openTable = (path: string, expect: string[], tables: Tables) => tables.open(path, { expect });

/** A reader of a table's columns. */
function columns(names: string[], toRow: (cells: string[]) => string[], open = openTable) {
  return async (path: string, tables: Tables) => {
    const table = await open(path, names, tables);
    const rows: string[][] = [];
    if (names.some((name) => table.find(name).length === 0)) return rows;
    for await (const batch of table.batches(names)) for (const { cells } of batch) rows.push(toRow(cells));
    return rows;
  };
}

/** CMS's: a code, then spaces, then its description. */
export const readCmsList = lines(/^(\S+)\s+(.+)$/, /^([A-Z]?\d[0-9A-Z]{1,6}|QA\d\w*) +([^\t|,;][^\t|]*)$/);

/** A number, the code, whether it is billable, a short description of 60 characters, and the long one. */
export const orderFileLine = /^\d{5} (\w{3,7}) +[01] .{60} (.+)$/;
const readOrderFile = lines(orderFileLine);

/** WHO's: the code is the 7th field, and its full title the 9th. */
const readWhoCodes = lines(/^(?:[^;]*;){6}([^;]+);[^;]*;([^;]+)/);

/** The directory lists products, whose name goes to each of their packages. Like Athena's tables, it never quotes. */
const readFdaProducts = columns(
  [
    'PRODUCTNDC',
    'PROPRIETARYNAME',
    'NONPROPRIETARYNAME',
    'ACTIVE_NUMERATOR_STRENGTH',
    'ACTIVE_INGRED_UNIT',
    'DOSAGEFORMNAME',
  ],
  ([code, brand, generic, strengths, units, form]) => {
    const unitOf = units.split(';').map((unit) => unit.trim().replace(/\/1$/, ''));
    const strength = strengths
      .split(';')
      .map((amount, at) => `${amount.trim().replace(/^\./, '0.')} ${unitOf[at] ?? ''}`);
    const isBranded = generic && brand && brand.toLowerCase() !== generic.toLowerCase();
    const parts = [generic || brand, strength.join(', '), form.toLowerCase(), isBranded ? `[${brand}]` : ''];
    const [labeller, product = ''] = code.split('-');
    return [
      `${labeller.padStart(5, '0')}-${product.padStart(4, '0')}-00`,
      parts.join(' ').replace(/\s+/g, ' ').trim(),
    ];
  },
  openAthenaTable,
);

/** The workbook also lists modifiers, which have two characters. */
async function readHcpcs(path: string, tables: Tables) {
  const rows = await columns(['HCPC', 'LONG DESCRIPTION'], (cells) => cells)(path, tables);
  return rows.filter(([code]) => code.length > 2);
}

export const publishedFiles: PublishedFile[] = [
  { system: 'ICD9CM', name: /^CMS\d+_DESC_LONG_DX\./i, read: readCmsList },
  { system: 'ICD9CM', name: /^CMS\d+_DESC_SHORT_DX\./i, read: readCmsList },
  { system: 'ICD9Proc', name: /^CMS\d+_DESC_LONG_SG\./i, read: readCmsList },
  { system: 'ICD9Proc', name: /^CMS\d+_DESC_SHORT_SG\./i, read: readCmsList },
  { system: 'ICD10CM', name: /^icd10cm[-_]order(?!.*addenda).*\.txt/i, read: readOrderFile },
  { system: 'ICD10CM', name: /^icd10cm[-_]codes(?!.*(addenda|\.pdf))/i, read: readCmsList },
  { system: 'ICD10PCS', name: /^icd10pcs[-_]order(?!.*addenda).*\.txt/i, read: readOrderFile },
  { system: 'ICD10PCS', name: /^icd10pcs[-_]codes(?!.*(addenda|\.pdf))/i, read: readCmsList },
  { system: 'ICD10', name: /^icd10\d{4}(en)?syst_codes\.txt/i, read: readWhoCodes },
  { system: 'HCPCS', name: /^HCPC\d{4}(?!.*report).*_ANWEB.*\.(xlsx|csv)/i, read: readHcpcs },
  { system: 'NDC', name: /^product\.txt/i, read: readFdaProducts },
  {
    system: 'LOINC',
    name: /^Loinc(TableCore)?\.csv/i,
    read: columns(['LOINC_NUM', 'LONG_COMMON_NAME'], (cells) => cells),
  },
];

const vocabularies = "Athena's CONCEPT.csv or UMLS's MRCONSO.RRF";

/** Where each system's names are to be had. */
export const codeBookSources: ReadonlyMap<string, string> = new Map([
  ['ICD9CM', "CMS's ICD-9-CM-v32-master-descriptions.zip"],
  ['ICD9Proc', "CMS's ICD-9-CM-v32-master-descriptions.zip"],
  ['ICD10CM', "CMS's Code Descriptions in Tabular Order (icd10cm_order_YEAR.txt, or its zip)"],
  ['ICD10PCS', "CMS's ICD-10-PCS Codes File (icd10pcs_codes_YEAR.txt, or its zip)"],
  ['ICD10', "WHO's icd102019enMeta.zip"],
  ['HCPCS', "CMS's Alpha-Numeric HCPCS File (HCPC*_ANWEB.xlsx, or its zip)"],
  ['NDC', "the FDA's ndctext.zip or, for drugs no longer sold, Athena's CONCEPT.csv"],
  ['LOINC', "Regenstrief's LOINC release (Loinc.csv, or its zip)"],
  ['CPT4', `${vocabularies}, with a licence for CPT`],
  ['RxNorm', vocabularies],
  ['SNOMED', vocabularies],
  ['CUI', "UMLS's MRCONSO.RRF"],
  ['OMOP', "Athena's CONCEPT.csv"],
]);
