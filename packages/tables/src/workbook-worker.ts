import { writeFile } from 'node:fs/promises';
import { workerData } from 'node:worker_threads';
import { readSheet } from 'read-excel-file/node';
import { joinCells } from './join-cells.js';

function asText(cell: unknown): string {
  if (cell instanceof Date) {
    // Excel keeps times as fractions of a day, which can fall just short of midnight.
    const rounded = new Date(Math.round(cell.getTime() / 1000) * 1000);
    return rounded.toISOString().slice(0, 19).replace('T', ' ').replace(' 00:00:00', '');
  }
  return String((cell as string | boolean | null) ?? '');
}

/** Some writers store 38.9 as 38.899999999999999. A whole number keeps all of its digits. */
function parseNumber(digits: string): string {
  return digits.includes('.') && !/e/i.test(digits) ? String(Number(Number(digits).toPrecision(15))) : digits;
}

const { path, copy } = workerData as { path: string; copy: string };
const rows = await readSheet(path, { parseNumber });
await writeFile(copy, rows.map((row) => joinCells(row.map(asText), ',')).join(''), { mode: 0o600 });
