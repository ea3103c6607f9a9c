import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { embeddingOf, randomEmbedding, useFiles, vectorsOf } from '../reading.fixtures.js';
import { exportedFiles, writeExport } from './export-embedding.js';
import { readEmbedding } from './read-embedding.js';

const { folder, services } = useFiles();

async function saveAndLoad(embedding, name) {
  await writeExport(join(folder, name), embedding, undefined);
  return readEmbedding(join(folder, name), {}, services);
}

test.each(['a.txt', 'a.txt.gz', 'a.bin', 'a.bin.gz', 'a.parquet'])(
  '%s keeps every key, number, label and count',
  async (name) => {
    const embedding = {
      ...embeddingOf({
        'heart attack': [0.1, -1e-12],
        'Drug:5%20 dextrose 10': [3e20, 1 / 3],
        'Drug:"é"': [0, 7],
        '=1+1': [-2, 0.001],
      }),
      labels: new Map([
        ['heart attack', 'MI, "acute"\tor not'],
        ['=1+1', '=SUM(A1)'],
      ]),
      counts: Float64Array.of(2 ** 40, 3, 2, 1),
    };
    const loaded = await saveAndLoad(embedding, name);
    expect(vectorsOf(loaded)).toEqual(vectorsOf(embedding));
    expect([loaded.labels, loaded.counts]).toEqual([embedding.labels, embedding.counts]);
  },
);

test.each(['large.txt', 'large.bin'])(
  '%s is whole across the blocks in which it is written and read',
  async (name) => {
    const embedding = randomEmbedding(3000, 100, new Random(1));
    const loaded = await saveAndLoad(embedding, name);
    expect(loaded.keys).toEqual(embedding.keys);
    expect(Buffer.from(loaded.vectors.data.buffer).equals(Buffer.from(embedding.vectors.data.buffer))).toBe(
      true,
    );
  },
);

test('the Projector gets a line of numbers and a line of metadata for each concept', async () => {
  const embedding = {
    ...embeddingOf({ 'ICD9CM:401.9': [1, 0.5], 'NDC:1': [-2, 0] }),
    labels: new Map([['ICD9CM:401.9', 'High\tblood\npressure']]),
  };
  await writeExport(folder, embedding, 'projector');
  expect(exportedFiles(folder, 'projector').map((path) => readFileSync(path, 'utf8'))).toEqual([
    '1\t0.5\n-2\t0\n',
    'label\tconcept\tsystem\tcount\nHigh blood pressure\tICD9CM:401.9\tICD9CM\t\nNDC:1\tNDC:1\tNDC\t\n',
  ]);
});

test('NaN is never written, and a name that tells no format is refused', async () => {
  await expect(saveAndLoad(embeddingOf({ a: [NaN] }), 'nan.txt')).rejects.toThrow('NaN');
  expect(() => exportedFiles('vectors.csv')).toThrow('give the format');
});
