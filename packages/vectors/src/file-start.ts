import { readBytes, readLines } from '@medvec/tables';

const PEEKED_BYTES = 1024;

/** A file's first bytes, one character each. */
export async function startOf(path: string): Promise<string> {
  for await (const bytes of readBytes(path)) return bytes.toString('latin1', 0, PEEKED_BYTES);
  return '';
}

/** The first line that is not blank, trimmed. Undefined for Parquet and .xlsx, which have no lines. */
export async function firstLineOf(path: string): Promise<string | undefined> {
  const start = await startOf(path);
  if (/^PAR1[^\w,;|\t ]/.test(start) || start.startsWith('PK\x03\x04')) return undefined;
  for await (const line of readLines(path)) if (line.trim()) return line.trim();
  return '';
}
