import { basename } from 'node:path';
import { groupFiles, type Layout, type LayoutTable } from './layout.js';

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

export const synpuf: Layout = {
  title: 'CMS DE-SynPUF',
  expects: 'unzipped files such as DE1_0_2008_to_2010_Inpatient_Claims_Sample_1.csv',
  find: (files) =>
    groupFiles(files, (file) => {
      const [word] = /inpatient|outpatient|carrier|prescription/.exec(basename(file).toLowerCase()) ?? [];
      return word && tables.find(({ name }) => name.startsWith(word))!.name;
    }),
  contents: () => ({ tables, labels: [] }),
};
