import type { EventKind } from '../../options/options.js';

/** Where a type of resource keeps what we read. Of a list of elements, the first that is there is taken. */
export interface ResourceType {
  kind: EventKind;
  /** A CodeableConcept. */
  concept: string;
  date: readonly string[];
  knownAt?: readonly string[];
  /** Its own statuses for a thing that did not happen. */
  unfinished?: readonly string[];
}

/** Among the elements of a date: the period of the Encounter that the resource refers to. */
export const ofEncounter = 'encounter.period';

const effective = ['effectiveDateTime', 'effectivePeriod.start'];
const onset = ['onsetDateTime', 'onsetPeriod.start'];
const medication = { kind: 'drugs', concept: 'medicationCodeableConcept' } as const;

export const resourceTypes: Record<string, ResourceType> = {
  Condition: {
    kind: 'diagnoses',
    concept: 'code',
    // An onset may be recalled years later.
    date: ['recordedDate', ofEncounter, ...onset],
    knownAt: ['recordedDate', ofEncounter, ...onset],
  },
  Procedure: {
    kind: 'procedures',
    concept: 'code',
    date: ['performedDateTime', 'performedPeriod.start'],
    knownAt: ['performedDateTime', 'performedPeriod.end', 'performedPeriod.start'],
  },
  MedicationRequest: { ...medication, date: ['authoredOn'] },
  MedicationDispense: {
    ...medication,
    date: ['whenHandedOver', 'whenPrepared'],
    unfinished: ['in-progress', 'on-hold', 'stopped'],
  },
  MedicationAdministration: { ...medication, date: effective },
  MedicationStatement: {
    ...medication,
    date: [...effective, 'dateAsserted'],
    knownAt: ['dateAsserted', ...effective],
  },
  Immunization: {
    kind: 'drugs',
    concept: 'vaccineCode',
    date: ['occurrenceDateTime'],
    knownAt: ['recorded', 'occurrenceDateTime'],
  },
  Observation: {
    kind: 'labs',
    concept: 'code',
    date: [...effective, 'effectiveInstant', 'issued'],
    knownAt: ['issued', ...effective, 'effectiveInstant'],
  },
};

/** The statuses by which a resource says that the thing did not happen, or has yet to. */
export const didNotHappen = [
  'entered-in-error',
  'refuted',
  'not-done',
  'not-taken',
  'cancelled',
  'declined',
  'draft',
  'intended',
  'preparation',
  'registered',
];
