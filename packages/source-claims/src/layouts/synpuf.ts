import { basename } from 'node:path';
import { groupFiles, type Layout, type LayoutTable } from './layout.js';
import { codedSex, peopleIn, whole } from './people-columns.js';

const claim = { patient: 'DESYNPUF_ID', date: 'CLM_FROM_DT', knownAt: 'CLM_THRU_DT', encounter: 'CLM_ID' };
const services = { kind: 'procedures', system: 'HCPCS', columns: 'HCPCS_CD_*' } as const;

const institutional: LayoutTable['codes'] = [
  { kind: 'diagnoses', system: 'ICD9CM', columns: 'ICD9_DGNS_CD_*' },
  // ICD9_PRCDR_CD_2 to _6 hold diagnoses in the published files.
  { kind: 'procedures', system: 'ICD9Proc', columns: 'ICD9_PRCDR_CD_1' },
  services,
];

const tables: LayoutTable[] = [
  { name: 'inpatient_claims', ...claim, codes: institutional },
  { name: 'outpatient_claims', ...claim, codes: institutional },
  {
    name: 'carrier_claims',
    ...claim,
    codes: [
      { kind: 'diagnoses', system: 'ICD9CM', columns: ['ICD9_DGNS_CD_*', 'LINE_ICD9_DGNS_CD_*'] },
      services,
    ],
  },
  {
    name: 'prescription_drug_events',
    patient: 'DESYNPUF_ID',
    date: 'SRVC_DT',
    encounter: 'PDE_ID',
    codes: [{ kind: 'drugs', system: 'NDC', columns: 'PROD_SRVC_ID' }],
  },
];

const years = [2008, 2009, 2010];

/**
 * A year's summary says how many months were covered, but not which. So the year counts only if Parts A and B
 * covered all of it, or all up to the patient's death. Managed care is no gap: in these files its
 * members have as many claims as others.
 */
function beneficiaries(year: number) {
  const death = 'BENE_DEATH_DT';
  const digits = (date: string) => `regexp_replace(${date}, '\\D', '', 'g')`;
  const diedIn = (date: string) => `starts_with(${digits(date)}, '${year}')`;
  return {
    name: `beneficiary_summary_${year}`,
    patient: 'DESYNPUF_ID',
    birth: 'BENE_BIRTH_DT',
    sex: codedSex('BENE_SEX_IDENT_CD', { 1: 'male', 2: 'female' }),
    death,
    start: {
      from: ['BENE_HI_CVRAGE_TOT_MONS', 'BENE_SMI_CVRAGE_TOT_MONS', death],
      sql(partA: string, partB: string, died: string) {
        const lived = `if(${diedIn(died)}, ${whole(`substr(${digits(died)}, 5, 2)`)}, 12)`;
        return `if(${whole(partA)} >= ${lived} AND ${whole(partB)} >= ${lived}, '${year}', NULL)`;
      },
    },
    end: { from: [death], sql: (died: string) => `if(${diedIn(died)}, ${died}, '${year}')` },
  };
}

export const synpuf: Layout = {
  title: 'CMS DE-SynPUF',
  expects: 'unzipped files such as DE1_0_2008_to_2010_Inpatient_Claims_Sample_1.csv',
  find: (files) =>
    groupFiles(files, (file) => {
      const [, year] = /(20\d\d)[-_ ]beneficiary/i.exec(basename(file)) ?? [];
      if (year) return `beneficiary_summary_${year}`;
      const [word] = /inpatient|outpatient|carrier|prescription/.exec(basename(file).toLowerCase()) ?? [];
      return word && tables.find(({ name }) => name.startsWith(word))!.name;
    }),
  async contents(found, _, reader) {
    const people = await Promise.all(years.map((year) => peopleIn(found, reader, beneficiaries(year))));
    return { tables, labels: [], people: people.flat() };
  },
};
