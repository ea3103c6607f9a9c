import { resolve } from 'node:path';
import { InputError, listOf, remember } from '@medvec/core';
import type { IndexDate } from '@medvec/patients';
import type { Services } from '@medvec/sdk';
import { readPatientRows } from '@medvec/source-claims';
import { onlyFile } from '@medvec/tables';

/** A table with index dates for each patient. */
export interface IndexDateFile {
  path: string;
  /** The column of ids, or the columns, as in the source. By default `patient`, or the first of two. */
  patient?: string | string[];
  /** By default `date`, or the second of two. */
  date?: string;
  dateFormat?: string;
}

/** The table is read as claims are, so that its ids and dates mean just what they do there. */
export async function readIndexDates(
  file: IndexDateFile,
  services: Services,
): Promise<Map<string, IndexDate[]>> {
  const path = onlyFile(resolve(file.path), []);
  const table = await services.tables.open(path, {
    expect: [...listOf(file.patient ?? 'patient'), file.date ?? 'date'],
  });
  const usual = (name: string, place: number) =>
    table.columns.length === 2 && table.find(name).length === 0 ? table.columns[place] : name;
  const { patient = usual('patient', 0), date = usual('date', 1), dateFormat } = file;

  const days = new Map<string, IndexDate[]>();
  for await (const row of readPatientRows({ path, patient, date, dateFormat }, services))
    remember(days, row.patient, () => []).push({ day: row.day!, time: row.time });
  if (days.size === 0) throw new InputError(`${path} holds no index dates.`);
  return days;
}
