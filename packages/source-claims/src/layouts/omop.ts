import { byFileName } from './file-names.js';
import type { Layout } from './layout.js';

const domains = [
  ['diagnoses', 'condition_occurrence', 'condition_concept_id', 'condition_start_date'],
  ['procedures', 'procedure_occurrence', 'procedure_concept_id', 'procedure_date'],
  ['drugs', 'drug_exposure', 'drug_concept_id', 'drug_exposure_start_date'],
  ['labs', 'measurement', 'measurement_concept_id', 'measurement_date'],
] as const;

const unmapped = '0';
const system = { column: 'vocabulary_id' };

export const omop: Layout = {
  title: 'OMOP CDM 5',
  expects: 'CONDITION_OCCURRENCE, PROCEDURE_OCCURRENCE, DRUG_EXPOSURE or MEASUREMENT',
  find: byFileName(...domains.map(([, name]) => name), 'concept'),
  contents: (found) => ({
    tables: domains.map(([kind, name, id, date]) => ({
      name,
      patient: 'person_id',
      date,
      encounter: 'visit_occurrence_id',
      where: [{ column: id, not: unmapped }],
      ...(found.has('concept')
        ? {
            // Athena leaves CPT4 out of CONCEPT until its user fetches it with a licence.
            join: { name: 'concept', on: { [id]: 'concept_id' }, optional: true },
            codes: [
              { kind, system, columns: 'concept_code' },
              { kind, system: 'OMOP', columns: id, unless: 'concept_code' },
            ],
          }
        : { codes: [{ kind, system: 'OMOP', columns: id }] }),
    })),
    labels: [{ name: 'concept', system, code: 'concept_code', label: 'concept_name' }],
  }),
};
