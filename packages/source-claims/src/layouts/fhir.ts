import { flatten, type Resource } from './fhir-sql.js';
import { firstLine, type Layout } from './layout.js';

const effective = ['effectiveDateTime', 'effectivePeriod.start'];
const medication = { kind: 'drugs', concept: 'medicationCodeableConcept', joins: 'Medication' } as const;

const resources: Record<string, Resource> = {
  Condition: {
    kind: 'diagnoses',
    concept: 'code',
    joins: 'Encounter',
    // An onset may be recalled years later.
    date: ['recordedDate', 'joined.period.start', 'onsetDateTime', 'onsetPeriod.start'],
    knownAt: ['recordedDate', 'joined.period.end', 'onsetDateTime', 'onsetPeriod.start'],
    status: ['verificationStatus.coding[0].code'],
  },
  Procedure: {
    kind: 'procedures',
    concept: 'code',
    date: ['performedDateTime', 'performedPeriod.start'],
    knownAt: ['performedDateTime', 'performedPeriod.end', 'performedPeriod.start'],
  },
  MedicationRequest: { ...medication, date: ['authoredOn'], unless: 'doNotPerform' },
  MedicationDispense: { ...medication, encounter: 'context', date: ['whenHandedOver', 'whenPrepared'] },
  MedicationAdministration: { ...medication, encounter: 'context', date: effective },
  MedicationStatement: {
    ...medication,
    encounter: 'context',
    date: [...effective, 'dateAsserted'],
    knownAt: ['dateAsserted', ...effective],
  },
  Immunization: {
    kind: 'drugs',
    concept: 'vaccineCode',
    patient: 'patient',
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
const didNotHappen = [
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

const system = { column: 'system' };
const naming = { system, code: 'code', label: 'display' };

export const fhir: Layout = {
  title: 'FHIR R4 bulk data',
  expects: `NDJSON files of ${Object.keys(resources).join(', ')}`,
  // An export may name its files as it likes, but each holds one type of resource.
  async tableOf(file) {
    if (!/\.(ndjson|jsonl?)(\.gz)?$/i.test(file)) return undefined;
    const line = await firstLine(file);
    try {
      return (JSON.parse(line) as { resourceType?: string }).resourceType;
    } catch {
      // If it is a resource cut short, the reader will say so.
      return /^\{\s*"resourceType"\s*:\s*"(\w+)"/.exec(line)?.[1];
    }
  },
  contents: (found) => ({
    tables: Object.entries(resources).map(([name, resource]) => {
      const { kind, joins } = resource;
      const join = joins && found.has(joins) ? { name: joins } : undefined;
      return {
        name,
        join,
        sql: flatten(resource, join !== undefined),
        patient: 'patient',
        date: 'date',
        knownAt: resource.knownAt && 'known',
        encounter: 'encounter',
        where: [
          { column: 'type', is: name },
          { column: 'status', not: didNotHappen },
          ...(kind === 'labs' ? [{ column: 'laboratory', is: 'true' }] : []),
        ],
        codes: [{ kind, system, columns: 'code', ...(kind === 'labs' && { suffix: 'interpretation' }) }],
      };
    }),
    labels: Object.entries<Resource>({
      ...resources,
      Medication: { kind: 'drugs', concept: 'code', date: [] },
    }).map(([name, resource]) => ({ name, kind: resource.kind, sql: flatten(resource, false), ...naming })),
  }),
};
