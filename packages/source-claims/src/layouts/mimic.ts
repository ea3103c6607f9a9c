import { byFileName } from './file-names.js';
import type { Choices, Layout, LayoutLabels, LayoutTable } from './layout.js';
import { peopleIn, whole } from './people-columns.js';

const inBoth = [
  'patients',
  'admissions',
  'diagnoses_icd',
  'procedures_icd',
  'prescriptions',
  'labevents',
  'd_icd_diagnoses',
  'd_icd_procedures',
  'd_labitems',
];

const stay = { patient: 'subject_id', encounter: 'hadm_id', timeOfDay: true };
const patients = { name: 'patients', patient: 'subject_id', sex: 'gender', death: 'dod' };

/** MIMIC-III hides an age over 89 by making it 300 at the first admission. MIMIC-IV makes it 91, and so does this. */
const unhiddenBirth = {
  from: ['dob'],
  sql(dob: string) {
    const year = whole(`regexp_extract(${dob}, '\\d{4}')`);
    return `if(${year} < 1950, ${year} + 300 - 91, ${year})`;
  },
};

const anchoredBirth = {
  from: ['anchor_year', 'anchor_age'],
  sql: (year: string, age: string) => `${whole(year)} - ${whole(age)}`,
};

/** Codes for billing are assigned after discharge. */
const billed = {
  ...stay,
  join: { name: 'admissions', on: 'hadm_id' },
  date: 'admittime',
  knownAt: 'dischtime',
};

function prescriptions(date: string, { drugsBy }: Choices): LayoutTable {
  const codes =
    drugsBy === 'ndc'
      ? { system: 'NDC', columns: 'ndc' }
      : { system: 'Drug', columns: 'drug', foldCase: true };
  return { name: 'prescriptions', ...stay, date, codes: [{ kind: 'drugs', ...codes }] };
}

function drugLabels({ drugsBy }: Choices): LayoutLabels[] {
  return drugsBy === 'ndc'
    ? [
        {
          name: 'prescriptions',
          kind: 'drugs',
          patient: 'subject_id',
          system: 'NDC',
          code: 'ndc',
          label: 'drug',
        },
      ]
    : [];
}

const labEvents: LayoutTable = {
  name: 'labevents',
  ...stay,
  date: 'charttime',
  codes: [{ kind: 'labs', system: 'MIMICLab', columns: 'itemid', suffix: 'flag' }],
};

const labLabels: LayoutLabels = {
  name: 'd_labitems',
  kind: 'labs',
  system: 'MIMICLab',
  code: 'itemid',
  label: 'label',
  sql: "SELECT itemid, label || coalesce(', ' || fluid, '') AS label FROM data",
};

export const mimicIii: Layout = {
  title: 'MIMIC-III',
  expects: 'DIAGNOSES_ICD, PROCEDURES_ICD, CPTEVENTS, PRESCRIPTIONS or LABEVENTS',
  find: byFileName(...inBoth, 'cptevents'),
  contents: async (found, choices, tables) => ({
    people: await peopleIn(found, tables, { ...patients, birth: unhiddenBirth }),
    tables: [
      {
        name: 'diagnoses_icd',
        ...billed,
        codes: [{ kind: 'diagnoses', system: 'ICD9CM', columns: 'icd9_code' }],
      },
      {
        name: 'procedures_icd',
        ...billed,
        codes: [{ kind: 'procedures', system: 'ICD9Proc', columns: 'icd9_code' }],
      },
      {
        name: 'cptevents',
        ...billed,
        date: ['chartdate', 'admittime'],
        codes: [{ kind: 'procedures', system: 'CPT4', columns: 'cpt_cd' }],
      },
      prescriptions('startdate', choices),
      labEvents,
    ],
    labels: [
      {
        name: 'd_icd_diagnoses',
        kind: 'diagnoses',
        system: 'ICD9CM',
        code: 'icd9_code',
        label: 'long_title',
      },
      {
        name: 'd_icd_procedures',
        kind: 'procedures',
        system: 'ICD9Proc',
        code: 'icd9_code',
        label: 'long_title',
      },
      ...drugLabels(choices),
      labLabels,
    ],
  }),
};

const diagnoses = {
  kind: 'diagnoses',
  system: { column: 'icd_version', values: { 9: 'ICD9CM', 10: 'ICD10CM' } },
} as const;
const procedures = {
  kind: 'procedures',
  system: { column: 'icd_version', values: { 9: 'ICD9Proc', 10: 'ICD10PCS' } },
} as const;
const services = { kind: 'procedures', system: 'HCPCS' } as const;

export const mimicIv: Layout = {
  title: 'MIMIC-IV',
  expects: 'diagnoses_icd, procedures_icd, hcpcsevents, prescriptions or labevents, usually in hosp/',
  find: byFileName(...inBoth, 'hcpcsevents', 'd_hcpcs'),
  contents: async (found, choices, tables) => ({
    people: await peopleIn(found, tables, { ...patients, birth: anchoredBirth }),
    tables: [
      { name: 'diagnoses_icd', ...billed, codes: [{ ...diagnoses, columns: 'icd_code' }] },
      {
        name: 'procedures_icd',
        ...billed,
        date: 'chartdate',
        codes: [{ ...procedures, columns: 'icd_code' }],
      },
      { name: 'hcpcsevents', ...billed, date: 'chartdate', codes: [{ ...services, columns: 'hcpcs_cd' }] },
      prescriptions('starttime', choices),
      { ...labEvents, knownAt: ['storetime', 'charttime'] },
    ],
    labels: [
      { name: 'd_icd_diagnoses', ...diagnoses, code: 'icd_code', label: 'long_title' },
      { name: 'd_icd_procedures', ...procedures, code: 'icd_code', label: 'long_title' },
      { name: 'd_hcpcs', ...services, code: 'code', label: 'short_description' },
      ...drugLabels(choices),
      labLabels,
    ],
  }),
};
