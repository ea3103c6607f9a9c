// Whether vectors show that one patient had two rare concepts together.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bareCode, systemOf } from '@medvec/codes';
import { indexKeys, Random, sumOf, vectorAt, type Embedding } from '@medvec/core';
import { countCooccurrences } from '@medvec/graphs';
import claims from '@medvec/source-claims';
import { startPlugin } from 'medvec/testing';
import { namcs } from './data-sets.js';

type Pair = [string, string];

/**
 * Pairs off NAMCS's concepts of 11 to 30 patients, so that nobody has a pair. Half of the pairs are each given
 * to one new patient, in `visits` bags, and the rest are controls.
 */
export async function plantPairs(data: Parameters<typeof namcs>[0], folder: string, visits = 1) {
  const { tables } = namcs(data).source;
  const pairs = await unseenPairs(tables);
  const [planted, controls] = [0, 1].map((half) => pairs.filter((_, index) => index % 2 === half));
  const rows = planted.flatMap((pair, patient) =>
    Array.from({ length: visits }, (_, visit) =>
      pair.map((key) => `planted-${patient},${visit},${systemOf(key)},${bareCode(key)}\n`).join(''),
    ),
  );
  const path = join(folder, `planted-${visits}.csv`);
  await writeFile(path, `patient,visit,system,code\n${rows.join('')}`);
  const added = {
    path,
    patient: 'patient',
    bag: 'visit',
    codes: [{ system: { column: 'system' }, columns: 'code' }],
  };
  return {
    source: {
      use: 'claims' as const,
      differentPatients: true,
      tables: [...tables.map((table) => ({ ...table, bag: table.patient })), added],
    },
    pairs: planted.length,
    /** The chance that a planted pair has a higher cosine than a control. 0.5 is no trace. */
    auc(embedding: Embedding): number {
      const [high, low] = [planted, controls].map((half) => cosines(embedding, half));
      const wins = high.flatMap((a) => low.map((b) => (1 + Math.sign(a - b)) / 2));
      return sumOf(wins) / wins.length;
    },
  };
}

async function unseenPairs(tables: object[]): Promise<Pair[]> {
  const started = await startPlugin(claims[0], { tables, differentPatients: true });
  try {
    const corpus = await started.product.corpus!();
    const { vocabulary, rowStarts, columns } = await countCooccurrences(corpus, { per: 'bin' });
    // A visit is a patient, so a concept's mentions are its patients.
    const { keys, counts } = vocabulary;
    const rare = new Random('planted pairs').shuffle([...keys.keys()].filter((id) => counts[id] <= 30));
    return rare.flatMap((b, place): Pair[] => {
      const a = rare[place - 1];
      return place % 2 === 0 || columns.subarray(rowStarts[a], rowStarts[a + 1]).includes(b)
        ? []
        : [[keys[a], keys[b]]];
    });
  } finally {
    await started.close();
  }
}

function cosines(embedding: Embedding, pairs: Pair[]): number[] {
  const rows = indexKeys(embedding.keys);
  return pairs.map((pair) => {
    const [a, b] = pair.map((key) => vectorAt(embedding, rows.get(key)!));
    return sumOf(a.map((value, i) => value * b[i])) / (Math.hypot(...a) * Math.hypot(...b) || 1);
  });
}
