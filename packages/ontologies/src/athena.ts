import { firstLinesOf, type Table, type Tables } from '@medvec/tables';

/** Athena writes tabs and never quotes, and many of its names hold a quotation mark. */
export async function openAthenaTable(path: string, expect: string[], tables: Tables): Promise<Table> {
  const [header = ''] = await firstLinesOf(path);
  const isRaw = header.includes('\t') && !header.includes('"');
  return tables.open(path, { expect, ...(isRaw && { delimiter: '\t', quoted: false }) });
}
