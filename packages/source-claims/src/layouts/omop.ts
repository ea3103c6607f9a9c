import type { Tables } from '@medvec/sdk';
import type { EventKind } from '../options/options.js';
import { byFileName } from './file-names.js';
import { tableWith, type Found, type Layout, type LayoutPeople, type LayoutTable } from './layout.js';
import { codedSex, peopleIn } from './people-columns.js';

const domains = [
  ['diagnoses', 'condition_occurrence', 'condition_concept_id', 'condition_start_date'],
  ['procedures', 'procedure_occurrence', 'procedure_concept_id', 'procedure_date'],
  ['drugs', 'drug_exposure', 'drug_concept_id', 'drug_exposure_start_date'],
  ['labs', 'measurement', 'measurement_concept_id', 'measurement_date'],
] as const;

const unmapped = '0';
const system = { column: 'vocabulary_id' };
const patient = 'person_id';
const [visit, encounter] = ['visit_occurrence', 'visit_occurrence_id'];

function codesOf(kind: EventKind, id: string, found: Found): Pick<LayoutTable, 'join' | 'codes'> {
  if (!found.has('concept')) return { codes: [{ kind, system: 'OMOP', columns: id }] };
  return {
    // Athena leaves CPT4 out of CONCEPT until its user fetches it with a licence.
    join: { name: 'concept', on: { [id]: 'concept_id' }, optional: true },
    codes: [
      { kind, system, columns: 'concept_code' },
      { kind, system: 'OMOP', columns: id, unless: 'concept_code' },
    ],
  };
}

async function peopleOf(found: Found, tables: Tables): Promise<LayoutPeople[]> {
  const sex = codedSex('gender_concept_id', { 8532: 'female', 8507: 'male', 8521: 'other', 8570: 'other' });
  const [start, end] = ['observation_period_start_date', 'observation_period_end_date'];
  return [
    ...(await peopleIn(found, tables, { name: 'person', patient, birth: 'year_of_birth', sex })),
    ...(await peopleIn(found, tables, { name: 'observation_period', patient, start, end })),
    ...(await peopleIn(found, tables, { name: 'death', patient, death: 'death_date' })),
  ];
}

export const omop: Layout = {
  title: 'OMOP CDM 5',
  expects: 'CONDITION_OCCURRENCE, PROCEDURE_OCCURRENCE, DRUG_EXPOSURE or MEASUREMENT',
  find: byFileName(
    ...domains.map(([, name]) => name),
    'concept',
    visit,
    'person',
    'observation_period',
    'death',
  ),
  async contents(found, _, tables) {
    const hasVisits = await tableWith(found, tables, visit, encounter, 'visit_end_date');
    const events: LayoutTable[] = [];
    for (const [kind, name, id, date] of domains) {
      events.push({
        name,
        patient,
        date,
        encounter,
        ...(hasVisits && (await tableWith(found, tables, name, encounter)) && { visit }),
        where: [{ column: id, not: unmapped }],
        ...codesOf(kind, id, found),
      });
    }
    return {
      tables: events,
      labels: [{ name: 'concept', system, code: 'concept_code', label: 'concept_name' }],
      people: await peopleOf(found, tables),
    };
  },
};
