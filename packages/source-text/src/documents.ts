import { expandPath, listOf, type Services } from '@medvec/sdk';
import { isPubTator, readLineBatches, readPubTator } from '@medvec/sdk/tables';
import type { TextOptions } from './options.js';

export interface Document {
  text: string;
  /** The position in `path` of the pattern that matched its file. */
  pattern: number;
  patient?: string;
}

type Reading = Pick<Services, 'tables' | 'signal'>;

/** Each file once, with the position of the first pattern that matches it. */
export function filesOf({ path }: TextOptions): Map<string, number> {
  const files = new Map<string, number>();
  listOf(path).forEach((pattern, index) => {
    for (const file of expandPath(pattern)) if (!files.has(file)) files.set(file, index);
  });
  return files;
}

/** The documents in the order of their files, some at a time. */
export async function* readDocuments(
  options: TextOptions,
  { tables, signal }: Reading,
): AsyncGenerator<Document[]> {
  for (const [path, pattern] of filesOf(options)) {
    if (options.text !== undefined) {
      const table = await tables.open(path, { expect: [options.text, ...listOf(options.patient)] });
      const columns = [table.column(options.text, ['text'])];
      if (options.patient !== undefined) columns.push(table.column(options.patient, ['patient']));
      for await (const rows of table.batches(columns)) {
        yield rows.map(({ cells: [text, patient] }) => ({ text, pattern, patient }));
      }
    } else if (await isPubTator(path)) {
      for await (const { text } of readPubTator(path, signal)) yield [{ text, pattern }];
    } else {
      for await (const lines of readLineBatches(path, { signal }))
        yield lines.map((text) => ({ text, pattern }));
    }
  }
}

/** The same documents, with each patient's together. They are sorted on disk, by text where nothing else tells. */
export async function* byPatient(
  batches: AsyncIterable<Document[]>,
  { tables }: Reading,
): AsyncGenerator<Document[]> {
  async function* rows() {
    for await (const batch of batches)
      yield* batch.map(({ patient = '', text, pattern }) => [patient, text, pattern]);
  }
  const table = await tables.load({ patient: 'VARCHAR', text: 'VARCHAR', pattern: 'INTEGER' }, rows());
  const sorted = tables.stream<[string | null, string | null, number]>(
    `FROM ${table} ORDER BY patient, text, pattern`,
  );
  for await (const batch of sorted) {
    yield batch.map(([patient, text, pattern]) => ({ patient: patient ?? '', text: text ?? '', pattern }));
  }
  await tables.run(`DROP TABLE ${table}`);
}
