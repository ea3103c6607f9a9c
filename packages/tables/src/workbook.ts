import { writeFile } from 'node:fs/promises';
import { InputError, messageOf } from '@medvec/core';
import type { Database } from './database.js';
import { openDelimited } from './delimited.js';
import type { Hints } from './layout.js';
import type { Format } from './table.js';
import { joinCells } from './write.js';

/** Reads the first sheet by way of a CSV copy, so that titles and blank rows are treated as in any table. */
export async function openWorkbook(database: Database, path: string, hints: Hints): Promise<Format> {
  const { readSheet } = await import('read-excel-file/node');
  const rows = await readSheet(path, { parseNumber: (digits) => digits }).catch((error: unknown) => {
    throw new InputError(`${path} cannot be read as an .xlsx workbook (${messageOf(error)}).`, {
      cause: error,
    });
  });
  const copy = database.scratchFile('csv');
  await writeFile(copy, rows.map((row) => joinCells(row.map(asText), ',')).join(''), { mode: 0o600 });
  return openDelimited(database, copy, { ...hints, delimiter: ',', quoted: true }, path);
}

function asText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().slice(0, 19).replace('T', ' ').replace(' 00:00:00', '');
  return String((cell as string | boolean | null) ?? '');
}
