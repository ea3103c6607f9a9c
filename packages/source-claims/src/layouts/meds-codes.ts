import { eventKinds, type EventKind } from '../options/options.js';

// MEDS leaves the spelling of codes to each data set. These are those of the converters MIMIC_IV_MEDS, NWICU_MEDS,
// eICU_MEDS, OMOP_MEDS and meds_etl.

export type Pattern = { match: string; system: string };

export const vocabulariesOf: Record<EventKind, string[]> = {
  diagnoses: ['ICD9CM', 'ICD10CM', 'ICD10', 'SNOMED'],
  procedures: ['ICD9Proc', 'ICD10PCS', 'CPT4', 'HCPCS', 'SNOMED'],
  drugs: ['RxNorm', 'RxNorm Extension', 'NDC', 'CVX'],
  labs: ['LOINC'],
};

/** One part of a code. What follows it is a status, a unit or a package, and no other concept. */
const part = '(.+?)(?://|$)';

const ownSpellings: Record<EventKind, [match: string, system: string][]> = {
  diagnoses: [
    ['^DIAGNOSIS//ICD//9(?:CM)?//(.+)', 'ICD9CM'],
    ['^DIAGNOSIS//ICD//10(?:CM)?//(.+)', 'ICD10CM'],
    ['^DIAGNOSIS//(.+)', 'Diagnosis'],
    ['^OMOP_condition_occurrence//(?:\\w+:)?(\\d+)', 'OMOP'],
  ],
  procedures: [
    ['^PROCEDURE//ICD//9(?:CM)?//(.+)', 'ICD9Proc'],
    ['^PROCEDURE//ICD//10(?:PCS)?//(.+)', 'ICD10PCS'],
    [`^(?:PROCEDURE//START|TREATMENT//ENTERED)//${part}`, 'Procedure'],
    // MIMIC's converter puts a description here, not a code.
    ['^HCPCS//(?![A-Z\\d]\\d{3}[A-Z\\d]$)(.+)', 'Service'],
    ['^OMOP_procedure_occurrence//(?:\\w+:)?(\\d+)', 'OMOP'],
  ],
  drugs: [
    [`^MEDICATION//(?:START(?:ED)?//)?${part}`, 'Medication'],
    ['^MIMIC_IV_Drug/(.+)', 'Medication'],
    [`^INFUSION(?:_|//)START//${part}`, 'Infusion'],
    // OMOP_MEDS writes a drug's concept id after the name of its vocabulary.
    [`^(?:${vocabulariesOf.drugs.join('|')}|OMOP_drug_exposure)//(\\d+)//start$`, 'OMOP'],
  ],
  labs: [
    [`^LAB//(?!22\\d{4}//)(?:(?:RESULT|SPECIMEN_COLLECTED|SPECIMEN_DRAWN)//)?${part}`, 'Lab'],
    ['^MIMIC_IV_LABITEM/(.+)', 'Lab'],
    ['^OMOP_measurement//(?:\\w+:)?(\\d+)', 'OMOP'],
  ],
};

const otherSpellings: [match: string, system: string][] = [
  // MIMIC's items from 220000 on are charted at the bedside, though its converter long called them LAB.
  [`^(?:LAB|ICU_CHART)//${part}`, 'Chart'],
  ['^DRG//(\\w+//\\d+)', 'DRG'],
  ['^(.+?)(?://start)?$', 'MEDS'],
];

/** `withIds` are the vocabularies whose name is followed by an OMOP concept id, and not by a code of their own. */
export function patternsFor(include: readonly EventKind[] | undefined, withIds: string[]): Pattern[] {
  const kinds = include ?? eventKinds;
  const vocabularies = [...new Set(kinds.flatMap((kind) => vocabulariesOf[kind]))];
  return [
    ...vocabularies
      .filter((name) => withIds.includes(name))
      .map((name) => [`^${name}//(\\d+)(?://start)?$`, 'OMOP']),
    ...kinds.flatMap((kind) => ownSpellings[kind]),
    ...vocabularies.map((name) => [`^${name}//?${part}`, name]),
    ...(include ? [] : otherSpellings),
  ].map(([match, system]) => ({ match, system }));
}

export const births = ['MEDS_BIRTH', 'SNOMED/184099003'];

export const deaths = ['MEDS_DEATH', 'SNOMED/419620001'];

/** In lower case. Its group is the sex as a letter or a word, or as OMOP's concept id. */
export const sexCode = '^(?:\\w+[_/]+)?(?:gender|sex)/+(?:gender[:/]+)?(f|m|female|male|other|8532|8507)$';

/** The rows that tell of no care given. */
export const noEvent = [
  // The end of what was counted at its start.
  '^(MEDICATION|PROCEDURE|INFUSION)(//|_)(STOP|STOPPED|END)//|//end$',
  // A dose that was not given.
  '^MEDICATION//.+//(Delayed )?(Not |Hold|Held|Refused|Missed|Stopped|.* Not Done|(Delayed|Removed[^/]*)(//| *$))',
  // What the converter had no name for.
  `^(MEDICATION(//START(ED)?)?|HCPCS|OMOP_\\w+|UNK)//UNK(//|$)`,
];
