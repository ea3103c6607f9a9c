import { readBytes } from './bytes.js';
import { readLines } from './text.js';

const peekedBytes = 1024;

/** A file's first bytes, one character each. */
export async function startOf(path: string): Promise<string> {
  for await (const bytes of readBytes(path)) return bytes.toString('latin1', 0, peekedBytes);
  return '';
}

/** The first lines that are not blank, trimmed. Parquet and .xlsx have none. */
export async function firstLinesOf(path: string, count = 1): Promise<string[]> {
  const start = await startOf(path);
  const lines: string[] = [];
  if (/^PAR1[^\w,;|\t ]/.test(start) || start.startsWith('PK\x03\x04')) return lines;
  for await (const line of readLines(path)) if (line.trim() && lines.push(line.trim()) === count) break;
  return lines;
}
