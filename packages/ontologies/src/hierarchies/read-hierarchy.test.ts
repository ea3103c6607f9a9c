import { describe, expect, test } from 'vitest';
import { useFiles } from '../reading.fixtures.js';
import { readHierarchy } from './read-hierarchy.js';

const { services, said, save } = useFiles();

async function ancestors(file, key, others = []) {
  return (await readHierarchy([file].flat(), [key, ...others], services)).ancestorsOf(key);
}

test("with no file, a code's structure gives its ancestors, the nearest first", async () => {
  expect(await ancestors([], 'ICD9CM:250.01')).toEqual(['ICD9CM:250.0', 'ICD9CM:250']);
});

describe('a table', () => {
  test.each([
    ['by position', 'a,b\nT:x,T:y\nT:y,T:z\n', {}],
    ['by name', 'Parent;note;Child\nT:y;;T:x\nT:z;;T:y\n', {}],
    ['with no header', 'T:x\tT:y\nT:y\tT:z\n', {}],
    ['with bare codes', 'child,parent\nx,y\ny,z\n', { system: 'T' }],
    ['with a root that has no parent', 'child,parent\nx,y\ny,z\nz,\n', { system: 'T' }],
    ['with its system in a column', 'child,parent,in\nx,y,T\ny,z,T\n', { system: { column: 'in' } }],
    ['by `columns`', 'up,down,depth\ny,x,2\nz,y,1\n', { system: 'T', columns: ['down', 'up'] }],
    ['with a cycle', 'child,parent\nT:x,T:y\nT:y,T:z\nT:z,T:x\nT:x,T:x\n', {}],
  ])('is read %s', async (_, text, options) => {
    expect(await ancestors({ path: save(text), ...options }, 'T:x')).toEqual(['T:y', 'T:z']);
  });

  test("goes on from a code's category, through parents that are no codes", async () => {
    const path = save('child,parent\n410,410-414\n4111,410-414\n410-414,Circulatory\n');
    expect(await ancestors({ path, system: 'ICD9CM' }, 'ICD9CM:410.7')).toEqual(
      ['410', '410-414', 'Circulatory'].map((code) => `ICD9CM:${code}`),
    );
    expect(await ancestors({ path, system: 'ICD9CM' }, 'ICD9CM:411.1')).toContain('ICD9CM:410-414');
    expect(said).toEqual([]);
  });

  test('may have children and parents of two systems', async () => {
    const file = { path: save('ndc,atc\n0093-1048-01,A10BA02\n'), system: ['NDC', 'ATC'] };
    expect(await ancestors(file, 'NDC:00093104801')).toEqual(
      expect.arrayContaining(['NDC:000931048', 'ATC:A10BA02', 'ATC:A10', 'ATC:A']),
    );
  });

  test('keeps apart one spelling in two systems', async () => {
    const file = { path: save('child,parent\n1,2\n2,3\n'), system: ['Drug', 'Class'] };
    expect(await ancestors(file, 'Drug:2', ['Drug:1'])).toEqual(['Class:3']);
  });

  test('gives the same order however its rows are sorted', async () => {
    const rows = ['T:x,T:b', 'T:x,T:a', 'T:b,T:c'];
    for (const order of [rows, rows.toReversed()])
      expect(await ancestors({ path: save(order.join('\n')) }, 'T:x')).toEqual(['T:a', 'T:b', 'T:c']);
  });

  test('that fits no concept is refused', async () => {
    await expect(ancestors({ path: save('child,parent\nx,y\n'), system: 'U' }, 'T:x')).rejects.toThrow(
      /gives a parent to none of the concepts. Its children look like U:x/,
    );
  });

  test('with a chain past the limit is refused', async () => {
    const path = save(Array.from({ length: 5001 }, (_, n) => `T:${n},T:${n + 1}\n`).join(''));
    await expect(ancestors({ path }, 'T:0')).rejects.toThrow(/more than 5,000 ancestors/);
    expect(await ancestors({ path }, 'T:1')).toHaveLength(5000);
  });
});

test('an OBO file gives is_a, and puts an old id under the term that took its place', async () => {
  const path = save(
    `format-version: 1.2
[Term]\nid: HP:3\nalt_id: HP:9\nis_a: HP:2 ! Pain\nis_a: HP:1\nrelationship: part_of HP:7
[Term]\nid: HP:8\nis_obsolete: true\nreplaced_by: HP:2
[Term]\nid: HP:2\nis_a: HP:0\n`,
  );
  expect(await ancestors({ path }, 'HP:9')).toEqual(['HP:3', 'HP:1', 'HP:2', 'HP:0']);
  expect(await ancestors({ path }, 'HP:8')).toEqual(['HP:2', 'HP:0']);
  expect(await ancestors({ path, system: 'HPO' }, 'HPO:HP:2')).toEqual(['HPO:HP:0']);
});

describe("OMOP's tables", () => {
  const concepts = save(
    'concept_id\tconcept_name\tvocabulary_id\tconcept_code\n' +
      '1\t"Brittle diabetes\tSNOMED\t111111\n2\tDiabetes\tSNOMED\t222222\n3\tDisease"\tSNOMED\t333333\n' +
      '4\tAsthma\tSNOMED\t444444\n',
  );
  const ancestry = save('ancestor_concept_id\tdescendant_concept_id\n1\t1\n2\t1\n3\t1\n3\t2\n3\t4\n99\t3\n');
  const relationships = save(
    'concept_id_1,concept_id_2,relationship_id,invalid_reason\n' +
      '1,2,Is a,\n3,2,Subsumes,\n3,99,Is a,\n1,4,Is a,D\n1,4,Maps to,\n4,3,Is a,\n',
  );

  test.each([
    ['CONCEPT_ANCESTOR', ancestry],
    ['CONCEPT_RELATIONSHIP', relationships],
  ])('%s gives what lies above the keys, and no more', async (_, path) => {
    const hierarchy = await readHierarchy([{ path, concepts }], ['SNOMED:111111'], services);
    expect(hierarchy.ancestorsOf('SNOMED:111111')).toEqual(['SNOMED:222222', 'SNOMED:333333', 'OMOP:99']);
    expect(hierarchy.parentsOf('SNOMED:444444')).toEqual([]);
  });

  test('need CONCEPT, unless the keys are ids', async () => {
    expect(await ancestors({ path: ancestry }, 'OMOP:2')).toEqual(['OMOP:3', 'OMOP:99']);
    await expect(ancestors({ path: ancestry }, 'SNOMED:111111')).rejects.toThrow(/as `concepts`/);
  });

  test.each([
    ['an id that a spreadsheet rounded', '2,1\n4.03E+07,1\n', /not whole numbers/],
    ['a row cut short', '2,1\n3,1\n3,2\n3\n', /:5: /],
  ])('are refused for %s', async (_, rows, message) => {
    const path = save(`ancestor_concept_id,descendant_concept_id\n${rows}`);
    await expect(ancestors({ path }, 'OMOP:1')).rejects.toThrow(message);
  });
});
