import { InputError, message, total, type Log, type PatientRow } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { fromIsoDay } from '@medvec/sdk/patients';
import { listOf, millisecondsPerDay } from '@medvec/sdk/unstable';
import type { PatientSource } from '../sides.js';
import type { Cohort } from './cohort.js';
import type { CovariateOptions, PredictionOptions } from './options.js';
import { numberIn, rowsOfTable } from './patient-tables.js';

export interface Covariate {
  /** From the config, never from the records. */
  name: string;
  /** For each row of the cohort: a number or a category. A missing value is the category `''`. */
  values: (number | string)[];
}

const option = ['covariates'];

/** The source's age and sex, if it has them, and the columns that the options name. */
export async function readCovariates(
  { covariates }: PredictionOptions,
  cohort: Cohort,
  source: PatientSource,
  log: Log,
): Promise<Covariate[]> {
  if (covariates === 'none') return [];
  const supplied = demographics(cohort).filter(({ values }) => values.some((value) => value !== ''));
  const all = [...supplied, ...(covariates ? await readTable(covariates, cohort, source, log) : [])];
  if (all.length > 0) log.info(`Every model has ${[...new Set(all.map(({ name }) => name))].join(', ')}.`);
  return all;
}

function demographics({ patients, indexDays, people }: Cohort): Covariate[] {
  const ageAt = (day: number | null, birthYear?: number) => {
    if (birthYear === undefined) return '';
    // With no index date, the year of birth is all that can be told.
    return new Date((day ?? 0) * millisecondsPerDay).getUTCFullYear() - birthYear;
  };
  return [
    { name: 'age', values: patients.map((id, row) => ageAt(indexDays[row], people.get(id)?.birthYear)) },
    { name: 'sex', values: patients.map((id) => people.get(id)?.sex ?? '') },
  ];
}

async function readTable(options: CovariateOptions, cohort: Cohort, source: PatientSource, log: Log) {
  const { path, patient = 'patient', date, dateFormat } = options;
  const names = [...new Set(listOf(options.columns))];
  if (date && cohort.indexDays[0] === null)
    throw new InputError('Covariates with a `date` need outcomes with index dates.', { option });
  const keyOf = (at: number) => `columns ${at}`;
  const cells = Object.fromEntries(names.map((name, at) => [keyOf(at), name]));
  const listed = new Map(cohort.patients.map((id): [string, PatientRow[]] => [id, []]));
  let example: string | undefined;
  for await (const row of rowsOfTable(source, { path, patient, date, dateFormat, cells }, log, option)) {
    example ??= row.patient;
    listed.get(row.patient)?.push(row);
  }

  const unlisted = [...listed.values()].filter(({ length }) => length === 0).length;
  if (example === undefined) throw new InputError(`${path} has no row that can be used.`, { option });
  if (unlisted === listed.size) {
    throw new InputError(
      `${path} has none of the cohort's patients. Its ids look like "${example}", and the source's like "${cohort.patients[0]}".`,
      { option },
    );
  }
  if (unlisted > 0)
    log.warn(message`\`covariates\` lacks ${total(unlisted, 'patient')}, whose values count as missing.`);

  return names.map((name, at): Covariate => {
    const key = keyOf(at);
    const written = cohort.patients.map((id, row) => {
      const own = listed.get(id)!;
      if (own.length === 1 && !date) return own[0].cells[key] ?? '';
      const known = own.filter(({ day }) => day === null || day <= cohort.indexDays[row]!);
      const filled = known.filter(({ cells }) => !isMissing(cells[key]));
      const latest = filled.filter(({ day }) => day === filled.at(-1)!.day).map(({ cells }) => cells[key]!);
      if (latest.every((cell) => plain(cell) === plain(latest[0]))) return latest[0] ?? '';
      const advice = date
        ? ' on one date. Keep one'
        : ". Keep one, or name the column of each row's day in `date`";
      throw new InputError(`${path} gives patient "${id}" two values of "${name}"${advice}.`, { option });
    });
    return { name, values: readCells(written, name) };
  });
}

function plain(cell: string): number | string {
  return numberIn(cell) ?? fromIsoDay(cell.slice(0, 10)) ?? cell.toLowerCase();
}

const withCommas = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const withPoints = /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/;
const withSpaces = /^[+-]?[1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?$/;
const otherDate = /^(\d{1,2}([-/. ])(\d{1,2}|[a-z]{3,9})\2\d{4}|\d{4}[/.]\d{1,2}[/.]\d{1,2})\b/i;

/** Each cell is read by itself, so that `90+` in a column of ages does not turn every age into a category. */
export function readCells(cells: string[], name: string): Covariate['values'] {
  const texts = new Map([...new Set(cells)].map((cell) => [cell, cell.normalize('NFKC')]));
  const distinct = [...texts.values()];
  const date = distinct.find((text) => otherDate.test(text));
  if (date) {
    throw new InputError(
      `The covariate "${name}" has dates such as "${date}". Write them as 2010-01-31, or give an age or a year.`,
      { option },
    );
  }
  // Numbers that are written with a zero in front are labels, as postcodes are.
  const areLabels = distinct.some((text) => /^0\d{2,}$/.test(text));
  const hasDecimalCommas = distinct.some((text) => /^[\d. +-]+,\d+$/.test(text) && !withCommas.test(text));
  const [grouped, separator] = hasDecimalCommas ? [withPoints, '.'] : [withCommas, ','];
  const read = (text: string) => {
    if (isMissing(text)) return '';
    if (areLabels) return text.toLowerCase();
    if (withSpaces.test(text)) return plain(text.replace(/[ ']/g, ''));
    return plain(grouped.test(text) ? text.replaceAll(separator, '') : text);
  };
  const values = new Map([...texts].map(([cell, text]) => [cell, read(text)]));
  return cells.map((cell) => values.get(cell)!);
}
