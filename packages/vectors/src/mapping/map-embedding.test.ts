import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { name, ndc, relation } from '../../../ontologies/src/umls.fixtures.js';
import { embeddingOf, useFiles, vectorsOf } from '../reading.fixtures.js';
import { mapEmbedding } from './map-embedding.js';

const { services, said, save } = useFiles();
const claims = {
  ...embeddingOf({
    'NDC:00000000101': [1, 0],
    'NDC:00000000102': [0, 4],
    'ICD9CM:401.9': [8, 8],
    'ICD9Proc:36.06': [5, 5],
  }),
  counts: Float64Array.of(1, 2, 4, 8),
};
const map = async (maps, original = claims) =>
  vectorsOf((await mapEmbedding(original, maps, services)).embedding);
const ingredients = { 'CUI:C0000001': [0.5, 2], 'CUI:C0000002': [0, 4] };

test('a target gets the mean of its codes, many to many, and a repeated row counts once', async () => {
  const path = save(
    'ndc,cui\n0000-0001-01,C0000001\n00000000102,C0000001\n00000000102,C0000002\n00000000102,C0000001\n',
  );
  const { embedding, mapped } = await mapEmbedding(
    claims,
    [{ path, from: { system: 'NDC' }, to: { system: 'CUI' } }],
    services,
  );
  expect(vectorsOf(embedding)).toEqual(ingredients);
  expect([mapped, [...embedding.counts]]).toEqual([{ keys: 2, of: 4 }, [3, 2]]);
  expect(said.join()).toContain('2 of 2 NDC keys, 0 of 1 ICD9CM keys');
});

test("entries add up: the paper's ingredient list, and a table with named columns", async () => {
  const maps = [
    { path: save('C0000001 00000000101 00000000102 \nC0000002 00000000102 \n') },
    {
      path: save('to,note,dx\nOwn:htn,,4019\n'),
      from: { column: 'dx', system: 'ICD9CM' },
      to: { column: 'to' },
    },
  ];
  expect(await map(maps)).toEqual({ ...ingredients, 'Own:htn': [8, 8] });
});

test("the graph of medicine's ids become CUIs", async () => {
  const notes = embeddingOf({ 4003436: [1], 4069419: [2] });
  expect(await map([{ path: save('4003436\tC0007131\r\n4069419\tC0149925\r\n') }], notes)).toEqual({
    'CUI:C0007131': [1],
    'CUI:C0149925': [2],
  });
});

const names = save(
  [
    name('C0000001', 'RXNORM', 'IN', '1'),
    name('C0000002', 'RXNORM', 'IN', '2'),
    name('C0000030', 'RXNORM', 'BN', '30'),
    name('C0020538', 'ICD9CM', 'PT', '401.9'),
    name('C0020538', 'ICD10CM', 'PT', 'I10'),
    name('C0375821', 'ICD9CM', 'PT', '36.06'),
  ].join(''),
  'META/MRCONSO.RRF',
);
// Drug 20 has ingredient 1. Drug 21 has both, and is sold as 22 under the brand name 30, which also covers another.
save(
  [
    relation('C0000010', 'has_ingredient', 'C0000001'),
    relation('C0000001', 'ingredient_of', 'C0000010'),
    relation('C0000011', 'has_ingredient', 'C0000002'),
    relation('C0000020', 'consists_of', 'C0000010'),
    relation('C0000021', 'consists_of', 'C0000010'),
    relation('C0000021', 'consists_of', 'C0000011'),
    relation('C0000022', 'tradename_of', 'C0000021'),
    relation('C0000022', 'has_ingredient', 'C0000030'),
    relation('C0000020', 'has_ingredient', 'C0000030'),
    relation('C0000030', 'tradename_of', 'C0000002'),
  ].join(''),
  'META/MRREL.RRF',
);
save(ndc('C0000020', '00000000101') + ndc('C0000022', '00000000102'), 'META/MRSAT.RRF');

test('UMLS maps diagnoses and procedures to their CUIs, and NDCs to their ingredients', async () => {
  expect(await map([{ path: dirname(names) }])).toEqual({
    ...ingredients,
    'CUI:C0020538': [8, 8],
    'CUI:C0375821': [5, 5],
  });
  expect(await map([{ path: names, from: { system: 'ICD9CM' } }])).toEqual({ 'CUI:C0020538': [8, 8] });
});

test('UMLS maps CUIs and codes to another system', async () => {
  const to = (system) => [{ path: names, to: { system } }];
  expect(await map(to('ICD9CM'), embeddingOf({ 'CUI:C0020538': [1], 'CUI:C0375821': [2] }))).toEqual({
    'ICD9CM:401.9': [1],
  });
  expect(await map(to('ICD10CM'))).toEqual({ 'ICD10CM:I10': [8, 8] });
  await expect(map(to('Multum'))).rejects.toThrow('UMLS cannot map to "Multum"');
});

test('a UMLS file that was cut short is refused', async () => {
  const path = save(`${name('C0020538', 'ICD9CM', 'PT', '401.9').repeat(3)}C0375821|ENG|P`);
  await expect(map([{ path }])).rejects.toThrow(':4: This is not a row of MRCONSO');
});

test('a map that matches nothing shows both sides', async () => {
  await expect(map([{ path: save('a,b\nICD10CM:I10,Own:htn\n') }])).rejects.toThrow(
    /0 of 4 keys .*NDC:00000000101.*ICD10CM:I10/,
  );
});

test('a target never takes the label of what was mapped to it', async () => {
  const labels = new Map([
    ['ICD9CM:401.9', 'Hypertension NOS'],
    ['ICD9Proc:36.06', 'Stent'],
  ]);
  const path = save('a,b\nICD9CM:4019,ICD10CM:I10\nICD9Proc:3606,ICD9Proc:3606\n');
  const { embedding } = await mapEmbedding({ ...claims, labels }, [{ path }], services);
  expect([...embedding.labels]).toEqual([['ICD9Proc:36.06', 'Stent']]);
});

test.each(['CPT4', 'HCPCS'])('UMLS maps both levels of HCPCS as %s', async (system) => {
  const path = save(name('C0000001', 'HCPT', 'PT', '99213') + name('C0000002', 'HCPCS', 'PT', 'J1100'));
  const services = embeddingOf({ 'CPT4:99213': [1], 'HCPCS:J1100': [2] });
  expect(await map([{ path, from: { system } }], services)).toEqual({
    'CUI:C0000001': [1],
    'CUI:C0000002': [2],
  });
});
