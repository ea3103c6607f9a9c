import { InputError, message, total, type Log, type PatientEvents, type Person } from '@medvec/sdk';
import { readSpan } from '@medvec/sdk/patients';
import type { PatientSource } from '../sides.js';
import type { PredictionOptions } from './options.js';
import { rowsOfTable } from './patient-tables.js';

const option = ['followUp'];
const year = readSpan('1 year');

/** Tells whether an outcome would have been seen at any time in the window. */
export class FollowUp {
  private readonly within;
  private readonly patients = { listed: 0, unlisted: 0 };

  static async read(
    { outcomes, followUp }: PredictionOptions,
    source: PatientSource,
    people: ReadonlyMap<string, Person>,
    log: Log,
  ): Promise<FollowUp | undefined> {
    if (!outcomes.within || followUp === 'none') return undefined;
    if (typeof followUp !== 'object') return new FollowUp(outcomes.within, followUp ? new Map() : people);
    const { path, patient = 'patient', end = 'end', dateFormat } = followUp;
    const ends = new Map<string, number>();
    // They come in order of day, so a patient's last stands.
    for await (const row of rowsOfTable(source, { path, patient, date: end, dateFormat }, log, option))
      ends.set(row.patient, row.day!);
    return new FollowUp(outcomes.within, new Map(), ends);
  }

  constructor(
    within: string,
    private readonly people: ReadonlyMap<string, Person>,
    private readonly ends?: ReadonlyMap<string, number>,
  ) {
    this.within = readSpan(within);
  }

  /** Gives a test of whether this patient was followed from an index day to the last day of its window. */
  of({ patient, events }: PatientEvents): (indexDay: number) => boolean {
    const stated = this.ends?.get(patient);
    if (this.ends) this.patients[stated === undefined ? 'unlisted' : 'listed']++;
    const { enrolment, deathDay = Infinity } = this.people.get(patient) ?? {};
    const lastEvent = events.reduce((last, { day }) => Math.max(last, day ?? last), -Infinity);
    const lastFollowed = (indexDay: number) => {
      if (stated !== undefined) return stated;
      if (enrolment) return lastEnrolled(enrolment, indexDay);
      return lastEvent === -Infinity
        ? lastEvent
        : Math.min(this.within(lastEvent, 1), year(lastEvent, 1)) - 1;
    };
    return (indexDay) => Math.min(lastFollowed(indexDay), deathDay) >= this.within(indexDay, 1) - 1;
  }

  /** Once all patients are done: says whom a table of ends has missed. */
  conclude(log: Log): void {
    const { listed, unlisted } = this.patients;
    if (unlisted === 0) return;
    if (listed === 0)
      throw new InputError("The table gives an end to none of the cohort's patients. Check its ids.", {
        option,
      });
    log.warn(
      message`\`followUp\` gives no end for ${total(unlisted, 'patient')}, whose follow-up is told from their events.`,
    );
  }
}

/** The last day of unbroken enrolment from the index day on, which is the day before if there is none. */
function lastEnrolled(periods: NonNullable<Person['enrolment']>, indexDay: number): number {
  return periods
    .toSorted((a, b) => a.first - b.first)
    .reduce((end, { first, last }) => (first <= end + 1 ? Math.max(end, last) : end), indexDay - 1);
}
