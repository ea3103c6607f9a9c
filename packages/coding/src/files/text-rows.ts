import { InputError, type Tables } from '@medvec/sdk';
import { isPubTator, readPubTator } from '@medvec/sdk/tables';

/** Phrases or documents, each among the other cells of its row. */
export interface TextRows {
  columns: readonly string[];
  /** The position of the texts among the columns. */
  column: number;
  rows: AsyncIterable<string[]> | Iterable<string[]>;
}

/** What the texts are, which is also the usual name of their column. */
export type TextKind = 'phrase' | 'text';

const tableName = /\.(csv|tsv|xlsx|parquet|jsonl?|ndjson)(\.gz)?$/i;
/** A batch ends at either limit, so that memory does not grow with the file. */
const batchLimits = { rows: 2048, characters: 1 << 20 };

/** A list, a column of a table, a PubTator file's articles, or else every line of a text file, blank ones too. */
export async function openTexts(
  input: string | readonly string[],
  { kind, column }: { kind: TextKind; column?: string },
  tables: Tables,
): Promise<TextRows> {
  if (typeof input !== 'string') return { columns: [kind], column: 0, rows: input.map((text) => [text]) };
  if (column === undefined && !tableName.test(input)) {
    return kind === 'text' && (await isPubTator(input))
      ? { columns: ['id', kind], column: 1, rows: each(readPubTator(input), ({ id, text }) => [id, text]) }
      : { columns: [kind], column: 0, rows: each(tables.lines(input), (line) => [line]) };
  }
  const table = await tables.open(input, { expect: [column ?? kind], verbatim: kind === 'text' });
  if (column === undefined && table.find(kind).length === 0) {
    throw new InputError(
      `Say which column of ${input} has the ${kind}s, with --column. It has: ${table.columns.join(', ')}. ` +
        `If it is a list of ${kind}s with no header, give it a name that ends in .txt.`,
    );
  }
  const { columns } = table;
  return {
    columns,
    column: columns.indexOf(table.column(column ?? kind)),
    rows: each(table.rows(), ({ cells }) => cells),
  };
}

export async function* batchesOf(rows: TextRows['rows']): AsyncGenerator<string[][]> {
  let batch: string[][] = [];
  let characters = 0;
  for await (const cells of rows) {
    batch.push(cells);
    for (const cell of cells) characters += cell.length;
    if (batch.length < batchLimits.rows && characters < batchLimits.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Names for new columns, with a prefix if the table has any of them already. */
export function unusedNames(wanted: string[], columns: readonly string[], prefix: string): string[] {
  const taken = new Set(columns.map((column) => column.toLowerCase()));
  let names = wanted;
  while (names.some((name) => taken.has(name))) names = names.map((name) => prefix + name);
  return names;
}

async function* each<From, To>(items: AsyncIterable<From>, convert: (item: From) => To): AsyncGenerator<To> {
  for await (const item of items) yield convert(item);
}
