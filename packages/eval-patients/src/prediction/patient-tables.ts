import { InputError, type Log, type OptionPath, type PatientTable, type Person } from '@medvec/sdk';
import type { PatientSource } from '../sides.js';

/** The rows of a table about the source's patients, with ids and dates read as the source's own are. */
export function rowsOfTable(source: PatientSource, table: PatientTable, log: Log, option: OptionPath) {
  if (!source.patientRows)
    throw new InputError('This source cannot read a table of its patients.', { option });
  return source.patientRows(table, log, option);
}

/** What the source knows of these patients, or of all. */
export async function readPeople(source: PatientSource, wanted?: ReadonlySet<string>) {
  const people = new Map<string, Person>();
  for await (const person of source.people?.() ?? [])
    if (wanted?.has(person.patient) ?? true) people.set(person.patient, person);
  return people;
}

/** A number as a table may write it: pandas has 1.0, numpy 1.0e+00, and much of Europe 1,5. */
export function numberIn(text: string): number | undefined {
  return /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d{1,2})?$/i.test(text)
    ? Number(text.replace(',', '.'))
    : undefined;
}
