import { resolve } from 'node:path';
import { InputError, listOf, onlyFile } from '@medvec/core';
import { withStages } from '@medvec/runner';
import type { Services } from '@medvec/sdk';
import { builtIns } from './built-ins.js';
import type { ServiceOptions } from './services.js';

/** A table with an index date for each patient. */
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
  options: ServiceOptions,
  { tables }: Services,
): Promise<Map<string, number>> {
  const path = onlyFile(resolve(file.path), []);
  const table = await tables.open(path, {
    expect: [...listOf(file.patient ?? 'patient'), file.date ?? 'date'],
  });
  const usual = (name: string, place: number) =>
    table.columns.length === 2 && table.find(name).length === 0 ? table.columns[place] : name;
  const { patient = usual('patient', 0), date = usual('date', 1), dateFormat } = file;
  const codes = [{ system: 'IndexDate', columns: date }];
  const claims = {
    use: 'claims',
    tables: [{ path, patient, date, codes, ...(dateFormat && { dateFormat }) }],
  };

  return withStages(builtIns, { sources: { 'index-dates': claims } }, options, async (graph) => {
    const product = await graph.source();
    const days = new Map<string, number>();
    for await (const { patient, events } of product.events!()) {
      if (events.some(({ day }) => day !== events[0].day)) {
        throw new InputError(
          `${path} gives patient "${patient}" more than one index date. Keep one row a patient.`,
        );
      }
      if (events.length > 0) days.set(patient, events[0].day!);
    }
    if (days.size === 0) throw new InputError(`${path} holds no index dates.`);
    return days;
  });
}
