import { expandPath, InputError, message, total, type Services } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { requireDay } from '@medvec/sdk/patients';
import { listOf } from '@medvec/sdk/unstable';
import type { PatientSource } from '../sides.js';
import type { OutcomeOptions } from './options.js';
import { numberIn, rowsOfTable } from './patient-tables.js';

/** One prediction to make. Without a `day`, it may use every event. */
export interface Question {
  day: number | null;
  /** Seconds after midnight, where the table tells. */
  time?: number;
  /** 0 or 1, unless the patient's later codes tell. */
  outcome?: number;
}

export interface OutcomeTable {
  /** Each patient's, in order of day. */
  questions: Map<string, Question[]>;
  /** Rows with no outcome. */
  unstated: number;
  /** What to say if the events turn out to have dates, and the questions have none. */
  lackOfDates?: InputError;
}

/** The usual names of each column, the least doubtful first, with those of MEDS's task labels. */
const usual = {
  patient: ['patient', 'subject_id'],
  outcome: ['outcome', 'boolean_value'],
  date: ['index_date', 'prediction_time', 'date'],
};

const option = ['outcomes'];

export async function readOutcomeTable(
  options: OutcomeOptions,
  source: PatientSource,
  { tables, log }: Pick<Services, 'tables' | 'log'>,
): Promise<OutcomeTable> {
  const { codes, indexDate, dateFormat } = options;
  const path = options.path!;
  const named = [options.patient, options.outcome, options.date].flatMap((names) => listOf(names));
  const { columns } = await tables.open(expandPath(path)[0], {
    expect: [...named, ...Object.values(usual).flat()],
  });
  const found = (role: keyof typeof usual) =>
    usual[role].flatMap((name) => columns.filter((column) => letters(column) === letters(name))).at(0);
  const { patient = found('patient') ?? 'patient', outcome = found('outcome') ?? 'outcome' } = options;
  const isSettled = indexDate !== undefined || options.date === 'none';
  const date = isSettled ? undefined : (options.date ?? found('date'));
  const used = [...listOf(patient), outcome].map(letters);
  const others = columns.filter((column) => !used.includes(letters(column)));
  const lackOfDates = isSettled || date ? undefined : noDates(options, others);
  if (lackOfDates && codes) throw lackOfDates;

  const table = { path, patient, date, dateFormat, cells: codes ? undefined : { outcome } };
  const commonDay = indexDate ? requireDay(indexDate) : null;
  const questions = new Map<string, Question[]>();
  let unstated = 0;
  for await (const row of rowsOfTable(source, table, log, option)) {
    const question = {
      day: row.day ?? commonDay,
      time: row.time,
      outcome: codes ? undefined : outcomeOf(row.cells.outcome, options),
    };
    const own = questions.get(row.patient) ?? [];
    const last = own.at(-1);
    if (!codes && question.outcome === undefined) unstated++;
    else if (last?.day !== question.day || last.time !== question.time)
      questions.set(row.patient, (own.push(question), own));
    else if (last.outcome !== question.outcome) {
      const advice = date
        ? ' on one date. Keep one of them'
        : '. Keep one, or give each row its index date, and name that column in `date`';
      throw new InputError(`${path} gives patient "${row.patient}" both outcomes${advice}.`, { option });
    }
  }
  if (questions.size === 0) throw new InputError(`${path} has no row that can be used.`, { option });
  if (unstated > 0) log.warn(message`Left out ${total(unstated, 'row')} with no outcome.`);
  return { questions, unstated, lackOfDates };
}

/** `Index Date`, `indexDate` and `INDEX_DATE` are one name. */
function letters(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, '');
}

function noDates({ path, codes }: OutcomeOptions, others: string[]): InputError {
  const quoted = others.slice(0, 40).map((name) => `"${name}"`);
  return new InputError(
    `${path} has no column that is known to hold index dates, so events after the outcome would be used to predict it. ` +
      (others.length > 0
        ? `Its other columns are ${quoted.join(', ')}. Name one in \`date\``
        : 'Add a column `date`') +
      `, or give one \`indexDate\` for all.${codes ? '' : ' If every event comes before the outcome, write `date: none`.'}`,
    { option },
  );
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

/** pandas writes 1 as 1.0 in a column that has a gap. Plain digits stay, since 01 may be a code. */
function fold(text: string): string {
  const plain = text.trim().toLowerCase();
  return /[.,]|e[+-]/.test(plain) ? String(numberIn(plain) ?? plain) : plain;
}
