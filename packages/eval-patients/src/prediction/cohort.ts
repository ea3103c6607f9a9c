import { InputError, message, total } from '@medvec/sdk';
import type { PatientEvent, PatientEvents, Person, Services } from '@medvec/sdk';
import { historiesWithin, requireDates, requireDay } from '@medvec/sdk/patients';
import { countOf, formatCount, type AttritionStep } from '@medvec/sdk/unstable';
import { fewestPatients, tooFewPatients, type PatientSource } from '../sides.js';
import { Attrition } from './attrition.js';
import { CodedOutcome } from './coded-outcome.js';
import { casesAmong, CohortRows, smallerClass, type Rows } from './cohort-rows.js';
import { FollowUp } from './follow-up.js';
import type { PredictionOptions } from './options.js';
import { readOutcomeTable, type OutcomeTable, type Question } from './outcome-table.js';
import { readPeople } from './patient-tables.js';

/** Fewer cases or controls than this cannot be split into folds. */
export const fewestOfClass = 5;

export interface Cohort extends Rows {
  attrition: AttritionStep[];
  people: ReadonlyMap<string, Person>;
  /** Whether over a third of the rows have no event to predict from. */
  lacksHistories: boolean;
}

type Reading = Pick<Services, 'tables' | 'log' | 'progress'>;

export async function readCohort(
  options: PredictionOptions,
  source: PatientSource,
  services: Reading,
): Promise<Cohort> {
  const { log, progress } = services;
  const { outcomes, maxLabels } = options;
  const table = outcomes.path ? await readOutcomeTable(outcomes, source, services) : undefined;
  const patients = table && new Set(table.questions.keys());
  const people = await readPeople(source, patients);
  const coded = outcomes.codes ? new CodedOutcome(outcomes, (await source.vocabulary()).keys) : undefined;
  const followUp = await FollowUp.read(options, source, people, log);
  const limits = { training: maxLabels, heldOut: Math.ceil(maxLabels / 4) };
  const admission = new Admission(options, limits, { table, coded, followUp });

  const read = [0, 0];
  for await (const one of source.events({ limits, patients })) {
    if (++read[Number(one.heldOut ?? false)] % 1000 === 0) progress('reading patients', read[0] + read[1]);
    admission.consider(one);
  }
  const found = read[0] + read[1];
  if (patients && found === 0) throw await nobodyMatched(patients, source);
  if (read[0] === limits.training || read[1] === limits.heldOut || admission.attrition.lostAt('room') > 0)
    log.info('The rows are a sample of the cohort. Raise `maxLabels` to use more.');
  else if (patients && found < patients.size) {
    const lacking = total(patients.size - found);
    log.warn(
      message`The source lacks ${lacking} of the ${total(patients.size, 'patient')} in \`outcomes\`, who are left out.`,
    );
  }

  const { rows, attrition } = admission.finish();
  for (const { step, rows } of attrition) log.info(`${step}: ${formatCount(rows)}`);
  if (admission.withHistory === 0)
    throw new InputError('No patient has an event to predict from. Check the index dates.', {
      option: ['outcomes'],
    });
  coded?.conclude(log);
  followUp?.conclude(log);
  requireBothClasses(rows, admission.attrition.lostAt('followed'));
  const cases = casesAmong(rows.outcomes, rows.heldOut);
  log.info(
    `Held out and scored: ${countOf(cases, 'case')} and ${countOf(rows.heldOut.length - cases, 'control')}`,
  );
  const empty = withoutHistory(rows, rows.training) + withoutHistory(rows, rows.heldOut);
  const lacksHistories = 3 * empty > rows.outcomes.length;
  if (lacksHistories) {
    log.warn(
      message`Over a third of the rows have no event before their index date: ${total(empty)} of ${total(rows.outcomes.length)}. No model can tell them apart by their codes. Check the dates, and \`lookBack\`.`,
    );
  }
  return { ...rows, attrition, people, lacksHistories };
}

/** How many of these rows have no event to predict from. */
export function withoutHistory({ codes: { starts } }: Rows, rows: Uint32Array): number {
  return rows.reduce((sum, row) => sum + Number(starts[row] === starts[row + 1]), 0);
}

/** Decides which of each patient's rows belong in the cohort, and counts the rest. */
class Admission {
  readonly attrition: Attrition;
  /** Rows that had an event before their date, whether or not they stayed. */
  withHistory = 0;
  private considered = 0;
  private readonly rows: CohortRows;
  private readonly histories;
  private readonly common: Question[];

  constructor(
    private readonly options: PredictionOptions,
    limits: { training: number; heldOut: number },
    private readonly rules: { table?: OutcomeTable; coded?: CodedOutcome; followUp?: FollowUp },
  ) {
    const { table, followUp } = rules;
    this.histories = historiesWithin(options);
    this.rows = new CohortRows(this.histories([], 0).length, [limits.training, limits.heldOut]);
    this.common = table ? [] : [{ day: requireDay(options.outcomes.indexDate!) }];
    this.attrition = new Attrition(
      table ? 'Distinct rows read from `outcomes`' : 'Patients who were read from the source',
    );
    if (!table) this.attrition.lose('history', 0);
    if (table?.unstated) this.attrition.lose('stated', table.unstated);
    if (options.outcomes.incident) this.attrition.lose('incident', 0);
    if (followUp) this.attrition.lose('followed', 0);
  }

  consider(one: PatientEvents): void {
    const { attrition, options } = this;
    const { table, coded, followUp } = this.rules;
    const { patient, heldOut = false, events } = one;
    if (options.pooling.includes('decay')) requireDates(events, 'Decay');
    const isFollowed = followUp?.of(one);
    for (const question of table?.questions.get(patient) ?? this.common) {
      const { day: indexDay, time } = question;
      const windows =
        indexDay === null ? [this.wholeHistory(events)] : this.histories(events, indexDay, time);
      const hasHistory = windows.some(({ length }) => length > 0);
      const had = coded?.of(events, question);
      const outcome = had ? Number(had.within) : question.outcome!;
      this.considered++;
      this.withHistory += Number(hasHistory);
      // Someone who first appears later would be known to the cohort only by what is to be predicted.
      if (!table && !hasHistory) attrition.lose('history');
      else if (options.outcomes.incident && had!.before) attrition.lose('incident');
      else if (outcome === 0 && isFollowed?.(indexDay!) === false) attrition.lose('followed');
      else if (!this.rows.add({ patient, heldOut, indexDay, windows, outcome })) attrition.lose('room');
      else if (outcome === 0) coded?.countControl(indexDay!);
    }
  }

  finish() {
    const { table } = this.rules;
    if (table) {
      const asked = [...table.questions.values()].reduce((sum, { length }) => sum + length, 0);
      this.attrition.lose('read', asked - this.considered);
    }
    const rows = this.rows.finish();
    return { rows, attrition: this.attrition.table(rows.outcomes.length) };
  }

  private wholeHistory(events: PatientEvent[]): PatientEvent[] {
    const { lookBack, gap } = this.options;
    const { lackOfDates } = this.rules.table!;
    if (lackOfDates && events.some(({ day }) => day !== null)) throw lackOfDates;
    if (!(lookBack ?? gap)) return events;
    throw new InputError(
      '`lookBack` and `gap` need index dates: a column `date` in `outcomes`, or `indexDate`.',
      {
        option: [lookBack ? 'lookBack' : 'gap'],
      },
    );
  }
}

async function nobodyMatched(patients: ReadonlySet<string>, source: PatientSource): Promise<InputError> {
  const examples = [];
  for await (const { patient } of source.events({ limits: { training: 1, heldOut: 0 } }))
    examples.push(patient);
  const [listed] = patients;
  return new InputError(
    `0 of ${countOf(patients.size, 'patient')} with an outcome matched the source. ` +
      `Their ids look like "${listed}", and the source's like "${examples[0]}".`,
    { option: ['outcomes', 'path'] },
  );
}

/** @param unfollowed The rows that would be controls, had they been followed to the end of the window. */
function requireBothClasses({ outcomes, owners, training, heldOut }: Rows, unfollowed: number): void {
  const option = ['outcomes'];
  const lost =
    unfollowed === 0
      ? ''
      : ` Another ${countOf(unfollowed, 'row')} cannot be controls, since their patients were not followed to the end of the window. ` +
        'Shorten `within`, or say in `followUp` how long patients were followed.';
  if (outcomes.length > 0 && outcomes.every((outcome) => outcome === outcomes[0])) {
    throw new InputError(
      `The outcome has only one class: all ${formatCount(outcomes.length)} rows are ${outcomes[0] ? 'cases' : 'controls'}. ` +
        `It takes both those who have it and those who do not.${lost}`,
      { option },
    );
  }
  if (outcomes.length === 0) throw new InputError(`No row is left in the cohort.${lost}`, { option });
  for (const [side, rows, fewest] of [
    ['held-out', heldOut, 1],
    ['training', training, fewestOfClass],
  ] as const) {
    const patients = rows.length > 0 ? owners[rows.at(-1)!] + 1 : 0;
    if (patients < fewestPatients) throw tooFewPatients(patients, side, 'an outcome');
    if (smallerClass(outcomes, rows) >= fewest) continue;
    const cases = casesAmong(outcomes, rows);
    throw new InputError(
      `The ${side} patients have too few of one class: ${countOf(cases, 'case')} and ${countOf(rows.length - cases, 'control')}, ` +
        `and it takes ${fewest} of each. Change \`holdOut\`, or read more patients.${lost}`,
      { option },
    );
  }
}
