import { describe, expect, test } from 'vitest';
import { readObo } from '../obo.js';
import { useFiles } from '../reading.fixtures.js';
import { name } from '../umls.fixtures.js';
import { readTerminology } from './read-terminology.js';

const { services, said, save } = useFiles();
const read = (path, options = {}) => readTerminology({ path, ...options }, services);
const rows = async (path, options = {}) =>
  (await read(path, options)).terms.map(({ concept, name }) => `${concept} ${name}`);

describe('OBO', () => {
  const obo = String.raw`format-version: 1.2
default-namespace: phenotype
! A comment

[Term]
id: X:1
name: Sign

[Term]
id: X:2
name: Fever {source="a"} ! hot
alt_id: X:20
def: "Hot! Very." []
synonym: "Pyrexia" EXACT layperson [ref:1]
synonym: "The \"heat\"" RELATED []
synonym: "Illness" BROAD []
synonym: "Chill" RELATED []
is_a: X:1 {source="b"} ! Sign

[Term]
id: X:3
name: Chill
namespace: feeling
exact_synonym: "Shivers" []

[Term]
id: X:4
name: obsolete Ague
is_obsolete: true
replaced_by: X:2

[Typedef]
id: part_of
name: part of

[Term]
id: X:5
name: Hyperpyrexia
is_a: X:2
`;

  test('gives names and synonyms, the broad ones last, but no obsolete term or relation', async () => {
    expect(await rows(save(obo.replaceAll('\n', '\r\n')))).toEqual([
      'X:1 Sign',
      'X:2 Fever',
      'X:2 Pyrexia',
      'X:2 The "heat"',
      'X:3 Chill',
      'X:3 Shivers',
      'X:5 Hyperpyrexia',
      'X:2 Illness',
    ]);
    expect(said.join()).toContain('1 obsolete term');
  });

  test('knows alternative and replaced ids, and parents', async () => {
    expect((await read(save(obo))).otherIds).toEqual(
      new Map(Object.entries({ 'X:20': 'X:2', 'X:4': 'X:2' })),
    );
    expect((await readObo(save(obo), services)).map(({ parents }) => parents)).toEqual([
      [],
      ['X:1'],
      [],
      [],
      ['X:2'],
    ]);
  });

  test('narrows to a branch or a namespace', async () => {
    const concepts = async (options) => [
      ...new Set((await read(save(obo), options)).terms.map(({ concept }) => concept)),
    ];
    expect(await concepts({ branch: 'X:1' })).toEqual(['X:1', 'X:2', 'X:5']);
    expect(await concepts({ branch: 'X:20' })).toEqual(['X:2', 'X:5']);
    expect(await concepts({ domain: 'feeling' })).toEqual(['X:3']);
    await expect(concepts({ branch: 'X:9' })).rejects.toThrow('has no concept "X:9"');
    await expect(concepts({ domain: 'feelings' })).rejects.toThrow('Did you mean "feeling"?');
    await expect(concepts({ branch: 'X:2', domain: 'feeling' })).rejects.toThrow('no current name');
  });

  test('names the line of a fault', async () => {
    await expect(read(save('[Term]\nid: X:1\nsynonym: "Fev'))).rejects.toThrow(/:3: A synonym/);
    await expect(read(save('[Term]\nname: Fever'))).rejects.toThrow(/:1: This term has no id/);
  });
});

describe('MRCONSO', () => {
  const path = save(
    name('C0000001', 'MSH', 'ET', 'D1', 'Cephalgia') +
      name('C0000001', 'SNOMEDCT_US', 'PT', '1', 'Headache', { preferred: true }) +
      name('C0000001', 'MSHFRE', 'MH', 'D1', 'Céphalée', { language: 'FRE' }) +
      name('C0000001', 'MSH', 'ET', 'D1', 'Head').replace('|N||', '|Y||') +
      name('C0000002', 'MSH', 'MH', 'D2', '"Sick" headache') +
      name('C0000003', 'MSH', 'MH', 'D3', 'Aspirin'),
    'umls/MRCONSO.RRF',
  );

  test('gives English names that are not suppressed, the preferred one first', async () => {
    expect(await rows(path)).toEqual([
      'CUI:C0000001 Headache',
      'CUI:C0000001 Cephalgia',
      'CUI:C0000002 "Sick" headache',
      'CUI:C0000003 Aspirin',
    ]);
    expect((await read(path)).otherIds.get('C0000001')).toBe('CUI:C0000001');
  });

  test('narrows by source, language, semantic type and branch', async () => {
    expect(await rows(path, { source: 'SNOMEDCT_US' })).toEqual(['CUI:C0000001 Headache']);
    expect(await rows(path, { language: 'FRE' })).toEqual(['CUI:C0000001 Céphalée']);
    await expect(rows(path, { source: 'SNOMEDCT' })).rejects.toThrow('Available: MSH, MSHFRE, SNOMEDCT_US.');
    await expect(rows(path, { domain: 'T121' })).rejects.toThrow("needs the release's MRSTY");
    save(
      'C0000003|T121|A1|Pharmacologic Substance|AT1||\nC0000001|T184|A2|Sign or Symptom|AT2||\n',
      'umls/MRSTY.RRF',
    );
    expect(await rows(path, { domain: 'Pharmacologic Substance' })).toEqual(['CUI:C0000003 Aspirin']);
    save('C0000001|A1|AUI|CHD|C0000002|A2|AUI||R1||MSH|MSH|||N||\n', 'umls/MRREL.RRF');
    expect(await rows(path, { branch: 'C0000001', source: 'MSH' })).toEqual([
      'CUI:C0000001 Cephalgia',
      'CUI:C0000002 "Sick" headache',
    ]);
  });
});

describe('Athena', () => {
  const tabs = (text) => text.replaceAll('|', '\t');
  const path = save(
    tabs(`concept_id|concept_name|domain_id|vocabulary_id|concept_code|invalid_reason
378253|Headache|Condition|SNOMED|25064002|
318736|"Sick" headache, 5" wide|Condition|SNOMED|37796009|
1112807|aspirin|Drug|RxNorm|1191|
40316773|Prediabetes|Condition|SNOMED|15777000|U
`),
    'athena/CONCEPT.csv',
  );
  save(
    tabs(
      'concept_id|concept_synonym_name|language_concept_id\n378253|Cephalgia|4180186\n378253|cefalea|4182511\n',
    ),
    'athena/CONCEPT_SYNONYM.csv',
  );
  save(tabs('ancestor_concept_id|descendant_concept_id\n378253|318736\n'), 'athena/CONCEPT_ANCESTOR.csv');

  test('gives valid concepts with their English synonyms, under the keys of claims', async () => {
    expect(await rows(path)).toEqual([
      'SNOMED:25064002 Headache',
      'SNOMED:37796009 "Sick" headache, 5" wide',
      'RxNorm:1191 aspirin',
      'SNOMED:25064002 Cephalgia',
    ]);
    expect((await read(path)).otherIds.get('378253')).toBe('SNOMED:25064002');
  });

  test('narrows by domain, branch and language', async () => {
    expect(await rows(path, { domain: 'Drug' })).toEqual(['RxNorm:1191 aspirin']);
    expect(await rows(path, { branch: 'SNOMED:25064002', language: '4182511' })).toEqual([
      'SNOMED:25064002 Headache',
      'SNOMED:37796009 "Sick" headache, 5" wide',
      'SNOMED:25064002 cefalea',
    ]);
  });
});

test('a plain table is left to its own reader, and cannot be narrowed', async () => {
  const path = save('concept,name\n1,Fever\n');
  expect(await read(path)).toBeUndefined();
  await expect(read(path, { branch: '1' })).rejects.toThrow('is none of them');
});
