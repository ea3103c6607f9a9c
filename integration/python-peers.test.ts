import { execFileSync } from 'node:child_process';
import { Random, selectKeys, vectorAt } from '@medvec/core';
import { exportEmbedding, indexPatients, loadEmbedding, writePatientFeatures } from 'medvec';
import { expect, test } from 'vitest';
import { python } from '../bench/harness/python.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

const reference = () => loadEmbedding(data('embeddings', 'namcs-32.txt.gz'));

function runPython(folder, script) {
  return JSON.parse(execFileSync(python(), ['-c', script], { cwd: folder, encoding: 'utf8' }));
}

test('gensim and pandas load what we write, and we load what they write', async () => {
  const { at, folder } = project();
  const ours = await reference();
  ours.keys[1] = 'Drug:crème de menthe';
  for (const name of ['ours.txt', 'ours.bin', 'ours.parquet']) await exportEmbedding(ours, at(name));
  const seen = runPython(
    folder,
    `
import json, pandas
from gensim.models import KeyedVectors
text, binary = (KeyedVectors.load_word2vec_format(name, binary=name.endswith("bin")) for name in ["ours.txt", "ours.bin"])
table = pandas.read_parquet("ours.parquet").set_index("concept").filter(regex="^v")
text.save_word2vec_format("theirs.bin.gz", binary=True)
binary.save_word2vec_format("theirs.txt")
binary.save_word2vec_format("headless.txt", write_header=False)
frame = pandas.DataFrame(table.to_numpy(), index=list(table.index))
frame.to_csv("theirs.csv")
frame.rename(columns=str).to_parquet("theirs.parquet")
print(json.dumps([text.index_to_key[1], text.most_similar("ICD9CM:250.00", topn=1)[0][0]]))`,
  );
  expect(seen).toEqual(['Drug:crème%20de%20menthe', ours.neighbours('250.00')[0].key]);
  for (const name of ['theirs.bin.gz', 'theirs.txt', 'headless.txt', 'theirs.csv', 'theirs.parquet']) {
    const { keys, vectors } = await loadEmbedding(at(name));
    expect(keys, name).toEqual(ours.keys);
    expect(
      vectors.data.every((value, index) => value === ours.vectors.data[index]),
      name,
    ).toBe(true);
  }
});

test("Wasserstein distances equal those of scipy's linear program, and pooled vectors numpy's means", async () => {
  const vectors = await reference();
  const random = new Random('patients');
  const patients = [23, 1, 2, 7, 23, 30, 46, 61].map((size) =>
    random.shuffle(vectors.keys.slice(0, 150)).slice(0, size),
  );
  const rows = patients.flatMap((keys, patient) =>
    keys.map((key) => `${patient},${key.replace(':', ',')}\n`),
  );
  const table = {
    path: 'events.csv',
    patient: 'patient',
    codes: [{ system: { column: 'system' }, columns: 'code' }],
  };
  const points = patients.map((keys) => keys.map((_, row) => [...vectorAt(selectKeys(vectors, keys), row)]));
  const { at, folder } = project({
    'events.csv': `patient,system,code\n${rows.join('')}`,
    'experiment.yaml': { sources: { events: { use: 'claims', tables: [table] } } },
    'points.json': JSON.stringify(points),
  });
  await writePatientFeatures(at('experiment.yaml'), { vectors, out: at('features.parquet') });
  const { distances, error } = runPython(
    folder,
    `
import json, numpy, pandas
from scipy.stats import wasserstein_distance_nd
points = json.load(open("points.json"))
features = pandas.read_parquet("features.parquet").sort_values("patient").filter(regex="^v").to_numpy()
print(json.dumps({
    "distances": {patient: wasserstein_distance_nd(points[0], own) for patient, own in enumerate(points) if patient},
    "error": abs(features - [numpy.mean(own, axis=0) for own in points]).max(),
}))`,
  );
  const found = (await indexPatients(at('experiment.yaml'), { vectors })).similar('0');
  expect(found).toHaveLength(7);
  for (const { patient, distance } of found) expect(distance).toBeCloseTo(distances[patient], 7);
  expect(error).toBeLessThan(1e-6);
});
