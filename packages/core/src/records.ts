import Type, { type Static, type TProperties } from 'typebox';
import { fromIsoDay } from './days.js';
import { OneOrMany, Options, Path } from './option-types.js';
import type { Fault } from './errors.js';
import type { DataReport, PatientRow, PatientTable } from './source.js';

const { Optional } = Type;
const Values = (description: string) => Optional(OneOrMany(Type.String(), { description }));

export const RowFilter = Options({
  column: Type.String({ minLength: 1, description: 'The column to test.' }),
  is: Values('Keep the rows that have one of these values. "" stands for an empty cell.'),
  not: Values('Keep the rows that have none of these values.'),
  unlike: Values('Keep the rows that fit none of these regular expressions.'),
});

/** The option `holdOut` of a source, with any further options of its table. */
export function HoldOut<More extends TProperties>(byDefault: string, more: More) {
  const listed = 'A table of the patients to hold out.';
  return Type.Union(
    [
      Type.Number({ minimum: 0, exclusiveMaximum: 1 }),
      Options({
        path: OneOrMany(Path(listed), { description: listed }),
        ...more,
        patient: Optional(
          OneOrMany(Type.String({ minLength: 1 }), {
            description: 'Its column of ids, or its columns. Left out: patient.',
          }),
        ),
        where: Optional(
          Type.Array(RowFilter, { description: 'Hold out only the rows that pass all of these.' }),
        ),
      }),
    ],
    {
      description: `Patients whom training does not see: a share, by a seeded hash of the id, or a table of them. Left out: ${byDefault}.`,
    },
  );
}

export const Until = Type.String({
  minLength: 1,
  description: 'Training sees only what was known before this day, written as 2019-01-01.',
});

export const DateFormat = Type.String({
  minLength: 1,
  description: 'The order of day, month and year, such as DD/MM/YYYY, if the dates leave doubt.',
});

export function checkUntil(until: string | undefined): Fault[] {
  if (until === undefined || fromIsoDay(until) !== undefined) return [];
  return [{ option: ['until'], message: `"${until}" is not a day of the calendar, written as 2019-01-01.` }];
}

/** What training may not see. */
export interface RecordSplit {
  holdOut?:
    number | { path: string | string[]; patient?: string | string[]; where?: Static<typeof RowFilter>[] };
  until?: string;
}

export interface SplitRow extends Omit<PatientRow, 'time'> {
  heldOut: boolean;
  /** Whether training may see it: its patient is not held out, and its day is before `until`. */
  learnt: boolean;
}

/**
 * Reads a table of patients' records as a claims source does, so that the same `holdOut` picks the same patients. The
 * rows come some at a time, in order of patient and day, and a dated row only once. Faults name these options, and the
 * keys of `cells`.
 */
export type ReadRecords = (
  options: PatientTable & RecordSplit,
) => Promise<{ rows: AsyncIterable<SplitRow[]>; report: Pick<DataReport, 'tables' | 'dates'> }>;
