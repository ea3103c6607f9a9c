import { writeFile } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import readSheets from 'read-excel-file/node';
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
const [first, ...others] = await readSheets(path, { parseNumber });
const lineOf = (row: unknown[]) => joinCells(row.map(asText), ',');
const headerOf = (rows: unknown[][]) => lineOf(rows.find((row) => row.filter(Boolean).length > 1) ?? []);
const header = headerOf(first.data);
const sequel = others.find(({ data }) => header.trim() && data.length > 1 && headerOf(data) === header);
if (sequel) parentPort!.postMessage(sequel.sheet);
else await writeFile(copy, first.data.map(lineOf).join(''), { mode: 0o600 });
