import { expandPath, InputError, listOf, type Services } from '@medvec/sdk';
import { isPubTator, isRoundedId, patientId, readLineBatches, readPubTator } from '@medvec/sdk/tables';
import { recordsColumn, type Header, type Row, type Table } from '@medvec/sdk/tables';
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
      else refuseRecords(table, columns, 'Name its patients with `patient`');
      for await (const rows of table.batches(columns))
        yield rows.map((row) => ({ text: row.cells[0], pattern, patient: patientOf(table, row) }));
    } else if (await isPubTator(path)) {
      for await (const { text } of readPubTator(path, signal)) yield [{ text, pattern }];
    } else {
      if (/\.([ct]sv|psv)(\.gz)?$/i.test(path))
        refuseRecords(
          await tables.open(path),
          [],
          'Name its documents with `text` and its patients with `patient`',
        );
      for await (const lines of readLineBatches(path, { signal }))
        yield lines.map((text) => ({ text, pattern }));
    }
  }
}

function refuseRecords(header: Header, used: string[], advice: string): void {
  const records = recordsColumn(header, used);
  if (!records) return;
  throw new InputError(
    `${header.path} has the column "${records.name}", so it seems to hold patients' notes. ${advice}: ` +
      "a word that one patient's many notes repeat, such as a surname, would otherwise get a vector.",
    { option: ['path'] },
  );
}

function patientOf(table: Table, { cells, line }: Row): string | undefined {
  const id = cells.length > 1 ? patientId(cells[1]) : undefined;
  if (id === undefined || !isRoundedId(id)) return id;
  throw table.fault(
    line,
    `The id ${id} was rounded, and may stand for many patients. Export the ids as text.`,
    ['patient'],
  );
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
