import type { Embedding } from '@medvec/core';
import { unguarded, writeDelimited, type Table } from '@medvec/tables';
import { parseDecimal } from './decimal.js';
import { escapeKey, unescapeKey } from './key-escapes.js';

export interface ConceptTable {
  table: Table;
  keyColumn: string;
  isBeside: boolean;
}

/** Where the labels and counts of a file of vectors lie: NAME.concepts.tsv for NAME.txt, NAME.bin.concepts.tsv for NAME.bin. */
export function conceptsPath(path: string): string {
  return `${path.replace(/(\.txt)?(\.gz)?$/i, '')}.concepts.tsv`;
}

export function writeConcepts(path: string, embedding: Embedding): Promise<void> {
  const { keys, labels, counts, patients } = embedding;
  const header = ['concept', 'label', 'count', ...(patients?.size ? ['patients'] : [])];
  const rows = keys.map((key, row) =>
    [escapeKey(key), labels?.get(key) ?? null, counts?.[row] ?? null, patients?.get(key) ?? null].slice(
      0,
      header.length,
    ),
  );
  return writeDelimited(path, header, rows);
}

export interface Described {
  label?: string;
  count?: number;
  patients?: number;
}

/** What a table of vectors, or the file beside them, says of each of these keys. */
export async function readConcepts(
  { table, keyColumn, isBeside }: ConceptTable,
  keys: readonly string[],
): Promise<(Described | undefined)[]> {
  const names = ['label', 'count', ...(isBeside ? ['patients'] : [])];
  const columns = [keyColumn, ...names.flatMap((name) => table.find(name))];
  const [labelAt, countAt, patientsAt = -1] = names.map((name) => columns.indexOf(table.find(name)[0]));
  const byKey = new Map<string, Described>();
  for await (const rows of table.batches(columns)) {
    for (const { cells, line } of rows) {
      const [count, patients] = [cells[countAt], cells[patientsAt]].map((cell) => {
        const number = cell ? parseDecimal(cell) : undefined;
        if (number !== undefined && !(number >= 0)) throw table.fault(line, `"${cell}" is not a count.`);
        return number;
      });
      const entry = { label: cells[labelAt] ? unguarded(cells[labelAt]) : undefined, count, patients };
      const cell = isBeside ? unescapeKey(cells[0]) : cells[0];
      byKey.set(cell, entry);
      const key = unguarded(cell);
      if (!byKey.has(key)) byKey.set(key, entry);
    }
  }
  return keys.map((key) => byKey.get(key));
}
