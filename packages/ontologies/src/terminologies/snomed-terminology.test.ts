import { expect, test } from 'vitest';
import { useFiles } from '../reading.fixtures.js';
import { readTerminology } from './read-terminology.js';

const { services, save } = useFiles();
const [full, synonym, preferred, us] = [
  '900000000000003001',
  '900000000000013009',
  '900000000000548007',
  '900000000000509007',
];

// Made-up concepts, in RF2's layout. Each row starts with its id, its year and whether it is active.
const files = {
  'Terminology/sct2_Description_Full-en': [
    'conceptId,languageCode,typeId,term,caseSignificanceId',
    `11,2002,1,1000001,en,${full},Odd sign (finding),0`,
    `21,2002,1,1000002,en,${full},Wobble (left) (disorder),0`,
    `22,2002,1,1000002,en,${synonym},"Wobbles" at night,0`,
    `23,2020,0,1000002,en,${synonym},Wibble,0`,
    `23,2002,1,1000002,en,${synonym},Wibble,0`,
    `24,2002,1,1000002,en,${synonym},Left wobble,0`,
    `31,2002,1,1000003,en,${full},Old wobble (disorder),0`,
    `41,2002,1,1000004,en,${full},Dewobbling (procedure),0`,
  ],
  'Terminology/sct2_Concept_Full': [
    'definitionStatusId',
    ...[
      '1000001,2002,1',
      '1000002,2002,1',
      '1000003,2002,1',
      '1000003,2010,0',
      '1000004,2002,0',
      '1000004,2005,1',
    ].map((row) => `${row},0`),
  ],
  'Terminology/sct2_Relationship_Full': [
    'sourceId,destinationId,relationshipGroup,typeId',
    '1,2002,1,1000002,1000001,0,116680003',
    '2,2002,1,1000004,1000001,0,116680003',
    '2,2003,0,1000004,1000001,0,116680003',
    '3,2002,1,1000004,1000002,0,363702006',
  ],
  'Refset/Language/der2_cRefset_LanguageFull-en': [
    'refsetId,referencedComponentId,acceptabilityId',
    `a-1,2002,1,${us},24,${preferred}`,
  ],
  'Refset/Content/der2_cRefset_AssociationFull': [
    'refsetId,referencedComponentId,targetComponentId',
    'b-1,2010,1,900000000000526001,1000003,1000002',
  ],
};
const [descriptions, concepts] = Object.keys(files);

let releases = 0;
function read(options = {}, changes = {}, type = 'Full') {
  releases++;
  const [path] = Object.entries({ ...files, ...changes }).flatMap(([name, lines]) => {
    if (!lines) return [];
    const rows = lines.slice(1).map((row) => row.replace(/,(\d{4}),([01]),/, ',$10131,$2,9,'));
    const text = [`id,effectiveTime,active,moduleId,${lines[0]}`, ...rows].join('\r\n').replaceAll(',', '\t');
    return save(text, `${releases}/${name.replace('Full', type)}_INT_20250101.txt`);
  });
  return readTerminology({ path, ...options }, services);
}
const rows = async (...given) =>
  (await read(...given)).terms.map(({ concept, name }) => `${concept} ${name}`);

test('the rows whose latest state is active are read, with the preferred term first', async () => {
  expect(await rows()).toEqual([
    'SNOMED:1000001 Odd sign',
    'SNOMED:1000002 Left wobble',
    'SNOMED:1000002 Wobble (left)',
    'SNOMED:1000002 "Wobbles" at night',
    'SNOMED:1000004 Dewobbling',
  ]);
  expect((await read()).otherIds.get('1000003')).toBe('SNOMED:1000002');
});

test('a branch follows the active is-a links, and a domain is a semantic tag', async () => {
  expect(new Set((await read({ branch: 'SNOMED:1000001' })).terms.map(({ concept }) => concept))).toEqual(
    new Set(['SNOMED:1000001', 'SNOMED:1000002']),
  );
  expect(await rows({ domain: 'procedure' })).toEqual(['SNOMED:1000004 Dewobbling']);
});

test.each([
  [{ [concepts]: undefined }, /needs the release's sct2_Concept_Full file/],
  [{ [concepts]: files[concepts].slice(0, -2) }, /sct2_Concept_Full_\w+\.txt lacks 1 concept/],
  [
    { [descriptions]: files[descriptions].slice(0, -1) },
    /sct2_Description\S+ lacks the names of 1 concept, such as 1000004/,
  ],
  [{ [descriptions]: [...files[descriptions], '42,2002,1,1000004,en'] }, /sct2_Description\S+:10: /],
  [
    { [concepts]: [...files[concepts], '1.00001E+17,2002,1,0'] },
    /sct2_Concept\S+ has a row that starts "1.00001E\+17/,
  ],
])('a damaged or partial release is an error that names the file (%#)', async (changes, error) => {
  await expect(read({}, changes)).rejects.toThrow(error);
});

test('a Delta is no terminology', async () => {
  await expect(read({}, {}, 'Delta')).rejects.toThrow("Give the Snapshot's file");
});
