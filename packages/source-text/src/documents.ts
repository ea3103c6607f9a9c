import { expandPath, InputError, type DataReport, type Services } from '@medvec/sdk';
import { isPubTator, readLineBatches, readPubTator, type Header } from '@medvec/sdk/tables';
import { listOf, recordsColumn, type SplitRow } from '@medvec/sdk/unstable';
import type { TextOptions } from './options.js';

/** Only a patient's note has the members of a row. */
export interface Document extends Partial<SplitRow> {
  text: string;
  /** Its position among the report's `tables`. */
  table: number;
}

type Reading = Pick<Services, 'tables' | 'signal'>;

export interface Documents {
  batches: AsyncIterable<Document[]>;
  /** For patients' notes, which are counted as they are opened. */
  report?: Pick<DataReport, 'tables' | 'dates'>;
}

/** Patients' notes come by patient and day, and other documents in the order of their files. */
export async function openDocuments(
  options: TextOptions,
  services: Reading & Pick<Services, 'records'>,
): Promise<Documents> {
  const { path, text, patient, date, dateFormat, holdOut, until } = options;
  if (patient === undefined) return { batches: readDocuments(options, services) };
  const table = { path, patient, date, dateFormat, cells: { text: text! } };
  const { rows, report } = await services.records({ ...table, holdOut, until });
  async function* batches() {
    for await (const batch of rows)
      yield batch.map((row) => ({ ...row, text: row.cells.text ?? '', table: 0 }));
  }
  return { batches: batches(), report };
}

/** Each file once, with the position of the first pattern that matches it. */
function filesOf({ path }: TextOptions): Map<string, number> {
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
  for (const [path, table] of filesOf(options)) {
    if (options.text !== undefined) {
      const file = await tables.open(path, { expect: [options.text, ...listOf(options.patient)] });
      const columns = [file.column(options.text, ['text'])];
      if (options.patient === undefined) refuseRecords(file, columns, 'Name its patients with `patient`');
      for await (const rows of file.batches(columns))
        yield rows.map(({ cells }) => ({ text: cells[0], table }));
    } else if (await isPubTator(path)) {
      for await (const { text } of readPubTator(path, signal)) yield [{ text, table }];
    } else {
      if (/\.([ct]sv|psv)(\.gz)?$/i.test(path))
        refuseRecords(
          await tables.open(path),
          [],
          'Name its documents with `text` and its patients with `patient`',
        );
      for await (const lines of readLineBatches(path, { signal }))
        yield lines.map((text) => ({ text, table }));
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
