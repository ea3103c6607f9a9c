import { countOf, formatCount, InputError, type PatientEvent, type Services } from '@medvec/sdk';
import { historiesWithin, requireDates, requireDay } from '@medvec/sdk/patients';
import { fewestPatients, tooFewPatients, type PatientSource } from '../sides.js';
import { CodedOutcome } from './coded-outcome.js';
import { CohortRows, type Cohort } from './cohort-rows.js';
import type { PredictionOptions } from './options.js';
import { readQuestions, type Question } from './outcome-table.js';

/** Fewer cases or controls than this cannot be split into folds. */
export const fewestOfClass = 5;

export async function readCohort(
  options: PredictionOptions,
  source: PatientSource,
  services: Services,
): Promise<Cohort> {
  const { log, progress } = services;
  const { outcomes, maxLabels } = options;
  const questions = outcomes.path ? await readQuestions(outcomes, source, services) : undefined;
  const common: Question[] = questions ? [] : [{ day: requireDay(outcomes.indexDate!) }];
  const coded = outcomes.codes && new CodedOutcome(outcomes);
  const histories = historiesWithin(options);
  const limits = { training: maxLabels, heldOut: Math.ceil(maxLabels / 4) };
  const rows = new CohortRows(histories([], 0).length, [limits.training, limits.heldOut]);

  const matched = [0, 0];
  const query = { limits, patients: questions && new Set(questions.keys()) };
  for await (const { patient, heldOut = false, events } of source.events(query)) {
    if (++matched[Number(heldOut)] % 1000 === 0) progress('reading patients', matched[0] + matched[1]);
    if (options.pooling.includes('decay')) requireDates(events, 'Decay');
    for (const { day, outcome: stated } of questions?.get(patient) ?? common) {
      const windows = day === null ? [wholeHistory(events, options, services)] : histories(events, day);
      // Someone who first appears later would be known to the cohort only by what is to be predicted.
      if (!questions && windows.every(({ length }) => length === 0)) continue;
      const outcome = coded ? coded.of(events, day!) : stated;
      if (outcome !== undefined) rows.add(patient, heldOut, windows, outcome);
    }
  }

  const found = matched[0] + matched[1];
  if (questions && found === 0) throw await nobodyMatched(questions, source);
  if (matched[0] === limits.training || matched[1] === limits.heldOut || rows.isFull)
    log.info('The rows are a sample of the cohort. Raise `maxLabels` to use more.');
  else if (questions && found < questions.size)
    log.warn(
      `The source lacks ${formatCount(questions.size - found)} of the ${countOf(questions.size, 'patient')} in \`outcomes\`, who are left out.`,
    );
  const cohort = rows.finish();
  if (cohort.codes.ones.length === 0)
    throw new InputError('No patient has an event to predict from. Check the index dates.', {
      option: ['outcomes'],
    });
  if (coded) coded.conclude(log);
  requireBothClasses(cohort);
  return cohort;
}

function wholeHistory(events: PatientEvent[], { lookBack, gap }: PredictionOptions, { log }: Services) {
  if (lookBack ?? gap) {
    throw new InputError(
      '`lookBack` and `gap` need index dates: a column `date` in `outcomes`, or `indexDate`.',
      {
        option: [lookBack ? 'lookBack' : 'gap'],
      },
    );
  }
  if (events.some(({ day }) => day !== null))
    log.warn(
      '`outcomes` has no index dates, so all events are used, even those after the outcome. Give it a column `date`.',
    );
  return events;
}

async function nobodyMatched(questions: Map<string, Question[]>, source: PatientSource): Promise<InputError> {
  const examples = [];
  for await (const { patient } of source.events({ limits: { training: 1, heldOut: 0 } }))
    examples.push(patient);
  const [listed] = questions.keys();
  return new InputError(
    `0 of ${countOf(questions.size, 'patient')} with an outcome matched the source. ` +
      `Their ids look like "${listed}", and the source's like "${examples[0]}".`,
    { option: ['outcomes', 'path'] },
  );
}

export function smallerClass(outcomes: Uint8Array, rows: Uint32Array): number {
  const cases = rows.reduce((sum, row) => sum + outcomes[row], 0);
  return Math.min(cases, rows.length - cases);
}

function requireBothClasses({ outcomes, owners, training, heldOut }: Cohort): void {
  const option = ['outcomes'];
  if (outcomes.every((outcome) => outcome === outcomes[0])) {
    throw new InputError(
      `The outcome has only one class: all ${formatCount(outcomes.length)} rows are ${outcomes[0] ? 'cases' : 'controls'}. ` +
        'It takes both those who have it and those who do not.',
      { option },
    );
  }
  for (const [side, rows, fewest] of [
    ['held-out', heldOut, 1],
    ['training', training, fewestOfClass],
  ] as const) {
    const patients = rows.length > 0 ? owners[rows.at(-1)!] + 1 : 0;
    if (patients < fewestPatients) throw tooFewPatients(patients, side, 'an outcome');
    if (smallerClass(outcomes, rows) >= fewest) continue;
    const cases = rows.reduce((sum, row) => sum + outcomes[row], 0);
    throw new InputError(
      `The ${side} patients have too few of one class: ${countOf(cases, 'case')} and ${countOf(rows.length - cases, 'control')}, ` +
        `and it takes ${fewest} of each. Change \`holdOut\`, or read more patients.`,
      { option },
    );
  }
}
