import type { Embedding } from '@medvec/core';
import { unguarded, writeDelimited, type Table, type Value } from '@medvec/tables';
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

/** A concept's label and count, or null for either. */
export function describeRow({ keys, labels, counts }: Embedding, row: number): Value[] {
  return [labels?.get(keys[row]) ?? null, counts?.[row] ?? null];
}

export function writeConcepts(path: string, embedding: Embedding): Promise<void> {
  const rows = embedding.keys.map((key, row) => [escapeKey(key), ...describeRow(embedding, row)]);
  return writeDelimited(path, ['concept', 'label', 'count'], rows);
}

/** The labels and counts of these keys, from a table of vectors or the file beside them. Counts are all or none. */
export async function readConcepts(
  { table, keyColumn, isBeside }: ConceptTable,
  keys: readonly string[],
): Promise<{ labels: (string | undefined)[]; counts: Float64Array | undefined; listsAll: boolean }> {
  const columns = [keyColumn, ...table.find('label'), ...table.find('count')];
  const [labelAt, countAt] = ['label', 'count'].map((name) => columns.indexOf(table.find(name)[0]));
  const byKey = new Map<string, { label?: string; count?: number }>();
  for await (const rows of table.batches(columns)) {
    for (const { cells, line } of rows) {
      const count = cells[countAt] ? parseDecimal(cells[countAt]) : undefined;
      if (count !== undefined && !(count >= 0))
        throw table.fault(line, `"${cells[countAt]}" is not a count.`);
      const entry = { label: cells[labelAt] ? unguarded(cells[labelAt]) : undefined, count };
      const cell = isBeside ? unescapeKey(cells[0]) : cells[0];
      byKey.set(cell, entry);
      const key = unguarded(cell);
      if (!byKey.has(key)) byKey.set(key, entry);
    }
  }
  const entries = keys.map((key) => byKey.get(key));
  const counts = entries.map((entry) => entry?.count);
  return {
    labels: entries.map((entry) => entry?.label),
    counts: counts.every((count) => count !== undefined) ? Float64Array.from(counts) : undefined,
    listsAll: entries.every(Boolean),
  };
}
