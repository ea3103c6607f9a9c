import { InputError, type Tables } from '@medvec/sdk';

/** Phrases, each among the other cells of its row. */
export interface PhraseRows {
  columns: readonly string[];
  /** The position of the phrases among the columns. */
  column: number;
  rows: AsyncIterable<string[]> | Iterable<string[]>;
}

const tableName = /\.(csv|tsv|xlsx|parquet|jsonl?|ndjson)(\.gz)?$/i;

export function listedPhrases(phrases: readonly string[]): PhraseRows {
  return { columns: ['phrase'], column: 0, rows: phrases.map((phrase) => [phrase]) };
}

/** A column of a table, or else every line of a text file, blank ones too. */
export async function openPhrases(
  path: string,
  column: string | undefined,
  tables: Tables,
): Promise<PhraseRows> {
  if (column === undefined && !tableName.test(path)) {
    return { columns: ['phrase'], column: 0, rows: each(tables.lines(path), (line) => [line]) };
  }
  const table = await tables.open(path, { expect: [column ?? 'phrase'] });
  if (column === undefined && table.find('phrase').length === 0) {
    throw new InputError(
      `Say which column of ${path} has the phrases, with --column. It has: ${table.columns.join(', ')}. ` +
        'If it is a list of phrases with no header, give it a name that ends in .txt.',
    );
  }
  const { columns } = table;
  return {
    columns,
    column: columns.indexOf(table.column(column ?? 'phrase')),
    rows: each(table.rows(), ({ cells }) => cells),
  };
}

async function* each<From, To>(items: AsyncIterable<From>, convert: (item: From) => To): AsyncGenerator<To> {
  for await (const item of items) yield convert(item);
}
