import { expect, test } from 'vitest';
import { graphSource, pairsOf } from './source.fixtures.js';

function site(name, [a, b, patients, bins], manifest = {}) {
  const totals = { formatVersion: 1, interval: '1 month', patients: 100, bins: 400, concepts: 3, pairs: 2 };
  return {
    [`${name}/counts.json`]: JSON.stringify({ ...totals, ...manifest }),
    [`${name}/concepts.tsv`]: `concept\tpatients\tbins\tlabel\nX:a\t90\t200\t'=A\n${b}\t60\t90\t\nX:z\t50\t70\t\n`,
    [`${name}/pairs.tsv`]: `a\tb\tpatients\tbins\n${a}\t${b}\t${patients}\t${bins}\nX:a\tX:z\t11\t20\n`,
  };
}

const north = site('north', ['X:a', 'X:b', 12, 30]);
const south = (manifest) => site('south', ['X:a', 'X:c', 15, 16], manifest);

test.each([[['north', 'south']], ['.'], ['*/pairs.tsv']])(
  'the sites at %j add up, per bin and per patient',
  async (path) => {
    const { product } = await graphSource({ ...north, ...south() }, { path });
    expect(pairsOf(await product.graph({ per: 'bin' }))).toEqual({
      'X:a X:b': 30,
      'X:a X:c': 16,
      'X:a X:z': 40,
    });
    expect(pairsOf(await product.graph({ per: 'patient' }))).toEqual({
      'X:a X:b': 12,
      'X:a X:c': 15,
      'X:a X:z': 22,
    });
    expect(await product.summary()).toEqual({ patients: 200, bags: 800, concepts: 4, mentions: 720 });
    expect([...(await product.labels())]).toEqual([['X:a', '=A']]);
  },
);

test.each([
  [
    'another interval',
    south({ interval: '7 days' }),
    /north was counted by the interval "1 month" and .*south by "7 days"/,
  ],
  ['a newer format', south({ formatVersion: 2 }), /has formatVersion 2/],
  ['pairs cut short', south({ pairs: 3 }), /has 2 rows, but counts\.json says 3/],
  ['the same counts', site('south', ['X:a', 'X:b', 12, 30]), /south is a copy of .*north/],
  ['an edge list', { south: 'X:a,X:b,3\n' }, /south is an edge list, which does not say how it was counted/],
])('a second site with %s is refused', async (_, files, message) => {
  const reading = graphSource({ ...north, ...files }, { path: ['north', 'south'] }).then(({ product }) =>
    product.graph({ per: 'bin' }),
  );
  await expect(reading).rejects.toThrow(message);
});

test.each(['bin', 'patient'])('minPairPatients counts patients over all sites, per %s', async (per) => {
  const { product } = await graphSource({ ...north, ...south({ minPatients: 11 }) }, { path: '.' });
  const kept = async (minPairPatients) => Object.keys(pairsOf(await product.graph({ per, minPairPatients })));
  expect((await kept(13)).sort()).toEqual(['X:a X:c', 'X:a X:z']);
  expect(await kept(22)).toEqual(['X:a X:z']);
});

test('a code that 0.1.0 stored under two systems is one concept', async () => {
  const old = site('old', ['X:a', 'HCPCS:99213', 12, 30]);
  const both = Object.entries(site('both', ['X:a', 'HCPCS:99213', 12, 31], { patients: 99 })).map(
    ([path, text]) => [path, text.replace('X:z', 'CPT4:99213')],
  );
  const { product } = await graphSource({ ...old, ...Object.fromEntries(both) }, { path: '.' });
  expect(pairsOf(await product.graph({ per: 'bin' }))).toEqual({ 'CPT4:99213 X:a': 81, 'X:a X:z': 20 });
});

test('spaces around a key do not matter, and a thousands point is never read as a fraction', async () => {
  const read = async (row) =>
    (await graphSource(site('north', row), { path: 'north' })).product.graph({ per: 'bin' });
  expect(pairsOf(await read([' X:a ', 'X:b', 12, '30.0']))).toEqual({ 'X:a X:b': 30, 'X:a X:z': 20 });
  await expect(read(['X:a', 'X:b', 12, '1.000'])).rejects.toThrow(/pairs\.tsv.*thousand/s);
});

test.each([
  [{ 'X:c': 'X:b' }, undefined, /north recoded X:c to X:b and .*south kept it as it is/],
  [undefined, { 'X:b': 'X:c' }, /south recoded X:b to X:c and .*north kept it as it is/],
  [{ 'Y:1': 'X:a' }, { 'Y:1': 'X:z' }, /north recoded Y:1 to X:a and .*south to X:z/],
  [{ 'ICD9CM:*': 'categories' }, undefined, /to categories and .*south kept ICD9CM:250.00/, 'ICD9CM:250.00'],
  [{ 'Y:1': 2 }, undefined, /no valid "recoding"/],
])('sites that recoded %j and %j are refused', async (ours, theirs, message, key = 'X:c') => {
  const files = {
    ...site('north', ['X:a', 'X:b', 12, 30], { recoding: ours }),
    ...site('south', ['X:a', key, 15, 16], { recoding: theirs }),
  };
  await expect((await graphSource(files, { path: '.' })).product.summary()).rejects.toThrow(message);
});

test("sites may recode codes of their own, and a concept's patients add up", async () => {
  const { product } = await graphSource(
    { ...north, ...south({ recoding: { 'Local:1': 'X:a' } }) },
    { path: '.' },
  );
  expect([...(await product.patientsPerConcept())]).toEqual([180, 100, 60, 60]);
});
