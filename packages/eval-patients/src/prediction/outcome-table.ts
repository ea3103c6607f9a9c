import { countOf, expandPath, InputError, listOf, type Services } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { requireDay } from '@medvec/sdk/patients';
import type { PatientSource } from '../sides.js';
import type { OutcomeOptions } from './options.js';

/** One prediction to make. Without a `day`, it may use every event. */
export interface Question {
  day: number | null;
  /** 0 or 1, unless the patient's later codes tell. */
  outcome?: number;
}

/** The usual names of each column, with those of MEDS's task labels. */
const usual = {
  patient: ['patient', 'subject_id'],
  outcome: ['outcome', 'boolean_value'],
  date: ['date', 'index_date', 'prediction_time'],
};

const option = ['outcomes'];

/** Each patient's questions, in order of day. */
export async function readQuestions(
  options: OutcomeOptions,
  source: PatientSource,
  { tables, log }: Services,
): Promise<Map<string, Question[]>> {
  if (!source.patientRows)
    throw new InputError('This source cannot read a table of its patients.', { option });
  const path = options.path!;
  const named = [options.patient, options.outcome, options.date].flatMap((names) => listOf(names));
  const header = await tables.open(expandPath(path)[0], {
    expect: [...named, ...Object.values(usual).flat()],
  });
  const found = (role: keyof typeof usual) => usual[role].find((name) => header.find(name).length > 0);
  const {
    patient = found('patient') ?? 'patient',
    outcome = found('outcome') ?? 'outcome',
    codes,
    indexDate,
  } = options;
  const date = indexDate ? undefined : (options.date ?? found('date') ?? (codes && 'date'));
  const table = {
    path,
    patient,
    date,
    dateFormat: options.dateFormat,
    cells: codes ? undefined : { outcome },
  };
  const commonDay = indexDate ? requireDay(indexDate) : null;

  const questions = new Map<string, Question[]>();
  let unstated = 0;
  for await (const row of source.patientRows(table, log, option)) {
    const question = {
      day: row.day ?? commonDay,
      outcome: codes ? undefined : outcomeOf(row.cells.outcome, options),
    };
    const own = questions.get(row.patient) ?? [];
    if (!codes && question.outcome === undefined) unstated++;
    else if (own.at(-1)?.day !== question.day) questions.set(row.patient, (own.push(question), own));
    else if (own.at(-1)!.outcome !== question.outcome) {
      const advice = date
        ? ' on one date. Keep one of them'
        : '. Keep one, or give each row its index date in a column `date`';
      throw new InputError(`${path} gives patient "${row.patient}" both outcomes${advice}.`, { option });
    }
  }
  if (questions.size === 0) throw new InputError(`${path} has no row that can be used.`, { option });
  if (unstated > 0) log.warn(`Left out ${countOf(unstated, 'row')} with no outcome.`);
  return questions;
}

function outcomeOf(cell: string | null, { positive, path }: OutcomeOptions): number | undefined {
  const value = fold(cell ?? '');
  if (listOf(positive).some((text) => fold(text) === value)) return 1;
  if (isMissing(value)) return undefined;
  if (positive || /^(0|false|f|no|n)$/.test(value)) return 0;
  if (/^(1|true|t|yes|y)$/.test(value)) return 1;
  throw new InputError(
    `${path} has the outcome "${cell}". Write 1 and 0, or name the values that mark a case in \`positive\`.`,
    { option: [...option, 'outcome'] },
  );
}

/** pandas writes 1 as 1.0 in a column that has a gap, and numpy as 1.0e+00. */
function fold(text: string): string {
  const plain = text.trim().toLowerCase();
  return /^\d+([.,]\d+|([.,]\d+)?e[+-]\d+)$/.test(plain) ? String(Number(plain.replace(',', '.'))) : plain;
}
