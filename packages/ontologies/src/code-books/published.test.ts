import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { openLabels } from '../labels.js';
import { useFiles } from '../reading.fixtures.js';

const { folder, services, save } = useFiles();
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
const namesIn = async (path, keys) =>
  Object.fromEntries(await (await openLabels([{ path }], services))(keys));
const order = (code, flag, name) => `00001 ${code.padEnd(7)} ${flag} ${'Short'.padEnd(60)} ${name}\r\n`;

const books = [
  [
    { 'CMS32_DESC_LONG_DX.txt': '3606  Eye\n', 'CMS32_DESC_LONG_SG.txt': '3606 Stent\n' },
    { 'ICD9CM:360.6': 'Eye', 'ICD9Proc:36.06': 'Stent' },
  ],
  [
    { 'icd10cm_order_2025.txt': order('E11', 0, 'Diabetes') + order('S72001A', 1, 'Fracture, closed') },
    { 'ICD10CM:E11': 'Diabetes', 'ICD10CM:S72.001A': 'Fracture, closed' },
  ],
  [{ 'icd10pcs_codes_2024.txt': '0DTJ4ZZ Appendix\n' }, { 'ICD10PCS:0DTJ4ZZ': 'Appendix' }],
  [
    { 'icd102019syst_codes.txt': '4;T;X;01;A15;A17.0+;A17.0;A170;Meningitis, tuberculous;Short;;;001\n' },
    { 'ICD10:A17.0': 'Meningitis, tuberculous' },
  ],
  [
    { 'HCPC2025_OCT_ANWEB.csv': 'HCPC,SEQNUM,LONG DESCRIPTION\nA1,1,Modifier\nJ1100,1,Dexamethasone\n' },
    { 'HCPCS:J1100': 'Dexamethasone' },
  ],
  [
    { 'Loinc.csv': '"LOINC_NUM","COMPONENT","LONG_COMMON_NAME"\n"4548-4","x","HbA1c"\n' },
    { 'LOINC:4548-4': 'HbA1c' },
  ],
  [
    {
      'product.txt':
        'PRODUCTID\tPRODUCTNDC\tPROPRIETARYNAME\tNONPROPRIETARYNAME\tDOSAGEFORMNAME\tACTIVE_NUMERATOR_STRENGTH\tACTIVE_INGRED_UNIT\n' +
        'a\t0002-1433\t"Brand\tdrug\tTABLET\t.5; 20\tmg/1; mg/mL\nb\t12345-678\tOther\tother\tGEL\t\t\n',
    },
    { 'NDC:00002143380': 'drug 0.5 mg, 20 mg/mL tablet ["Brand]', 'NDC:12345067801': 'other gel' },
  ],
  [
    {
      'CONCEPT.csv':
        'concept_id\tconcept_name\tvocabulary_id\tconcept_code\n7\t5" gauze\tRxNorm\t6809\n8\tNo\tSNOMED\t6809\n',
    },
    { 'RxNorm:6809': '5" gauze', 'OMOP:7': '5" gauze' },
  ],
];

test.each(books.map(([files, names]) => [Object.keys(files)[0], files, names]))(
  '%s is read with no options, alone or in its archive',
  async (name, files, names) => {
    const keys = Object.keys(names);
    for (const [own, text] of Object.entries(files)) save(text, `${name} alone/${own}`);
    expect(await namesIn(`${folder}/${name} alone/*`, keys)).toEqual(names);
    const nested = Object.entries(files).map(([own, text]) => [`Folder/${own}`, text]);
    const decoys = { 'CMS32_DESC_SHORT_DX.txt': '3606 Short\n', 'icd10cm_order_addenda_2025.txt': 'Add: x' };
    const others = name === 'CONCEPT.csv' ? { 'DOMAIN.csv': 'x' } : decoys;
    expect(await namesIn(save(zip({ ...others, ...Object.fromEntries(nested) })), keys)).toEqual(names);
  },
);

test('an archive that is cut short, or holds nothing known, is refused', async () => {
  const bytes = zip({ 'a.txt': 'x', 'b.txt': 'y' });
  await expect(namesIn(save(bytes), [])).rejects.toThrow('among a.txt, b.txt');
  await expect(namesIn(save(bytes.subarray(0, 60)), [])).rejects.toThrow('damaged zip');
});

test("a fault in an archive's only table is placed in the archive", async () => {
  await expect(namesIn(save(zip({ 'own.csv': 'code\n1\n' }), 'own.zip'), [])).rejects.toThrow(
    /^own.csv in .*own.zip/,
  );
});
