import { createEmbedding } from '@medvec/core';
import { runExperiment, shareCounts } from 'medvec';
import { expect, test } from 'vitest';
import { medvec, project } from './experiments.fixtures.js';

/** A has 120 patients and B 100, of whom 50 have both. C's 40 all have A. Each patient has two such visits. */
function visits() {
  const bagOf = (patient) =>
    [patient < 120 && 'A', patient >= 70 && 'B', patient < 40 && 'C'].filter(Boolean);
  const rows = Array.from({ length: 170 }, (_, patient) =>
    ['2011-01-05', '2011-06-05'].flatMap((day) =>
      bagOf(patient).map((code) => `p${patient},${day},${code}\n`),
    ),
  );
  const { at, read, write } = project({ 'claims.csv': `patient,date,code\n${rows.flat().join('')}` });
  const codes = [{ system: 'T', columns: 'code' }];
  const claims = {
    use: 'claims',
    tables: [{ path: at('claims.csv'), patient: 'patient', date: 'date', codes }],
  };
  return { at, read, write, claims };
}

const level = {
  kind: 'trainer',
  name: 'level',
  create: () => ({ train: async () => createEmbedding(['T:C', 'T:B', 'T:A'], Float32Array.of(1, 1, 1), 1) }),
};

/** What the page is given for A's pairs with B and C. A bound is negative. */
async function withBoth({ at, read }, sources) {
  const embeddings = { e: { source: Object.keys(sources), trainer: { use: 'level' } } };
  await runExperiment({ sources, embeddings }, { out: at('run'), plugins: [level] });
  const { keys, neighbours } = JSON.parse(/id="map:e">(.*?)<\/script>/.exec(read('run/report.html'))[1]);
  const [{ k, concepts, both }] = neighbours;
  const own = k * keys.indexOf('T:A');
  const listed = new Uint16Array(Uint8Array.from(Buffer.from(concepts, 'base64')).buffer);
  return ['T:B', 'T:C'].map((key) => both[listed.indexOf(keys.indexOf(key), own)]);
}

test("the patients with both pass the source's own gate where it is stricter, and a rerun keeps them", async () => {
  const files = visits();
  for (let run = 0; run < 2; run++) expect(await withBoth(files, { s: files.claims })).toEqual([50, -29]);
  expect(await withBoth(files, { s: { ...files.claims, minPatients: 25 } })).toEqual([50, 0]);
});

test('two sources may have the same patients, and a site may have held some back, so each gives a bound', async () => {
  const files = visits();
  expect(await withBoth(files, { s: files.claims, t: files.claims })).toEqual([-50, -29]);
  await shareCounts({ sources: { s: files.claims } }, { out: files.at('site') });
  expect(await withBoth(files, { site: { use: 'graph', path: files.at('site') } })).toEqual([-50, -29]);
});

test('vectors whose rows were moved since the run are drawn with no counts of pairs', async () => {
  const { at, read, write, claims } = visits();
  await withBoth({ at, read }, { s: claims });
  expect(read('run/report.html')).toContain('"both":[');
  const [header, ...rows] = read('run/embeddings/e.txt').trimEnd().split('\n');
  write({ 'run/embeddings/e.txt': [header, ...rows.reverse(), ''].join('\n') });
  expect(await medvec(['report', at('run')])).toMatchObject({ status: 0 });
  expect(read('run/report.html')).not.toContain('"both":[');
});
