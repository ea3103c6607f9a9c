// What `minPairPatients` hides, and what it costs.

import { vectorAt } from '@medvec/core';
import { runExperiment } from 'medvec';
import { namcs, nhds } from '../data-sets.js';
import type { Bench } from '../harness/index.js';
import { plantPairs } from '../planted-pairs.js';

const floors = Object.fromEntries(
  [1, 2, 3].map((minPairPatients) => [
    `floor-${minPairPatients}`,
    { source: 'all', trainer: { use: 'affinity' as const, minPairPatients } },
  ]),
);

export default async function (bench: Bench) {
  const data = bench.data.bind(bench);
  const { threads } = bench;
  for (const visits of [1, 30]) {
    const title = `Planted pairs, in ${visits} of a patient's bags`;
    if (!bench.wants(title)) continue;
    const planted = await plantPairs(data, bench.folder, visits);
    const others = { svd: { source: 'all', trainer: { use: 'svd' as const } } };
    const { embeddings } = await runExperiment(
      { sources: { all: planted.source }, embeddings: { ...floors, ...others } },
      { threads },
    );
    bench.table(
      title,
      Object.entries(embeddings).map(([name, embedding]) => ({
        '': name,
        Pairs: planted.pairs,
        AUC: planted.auc(embedding),
      })),
    );
  }

  for (const [title, { source, evaluators }] of Object.entries({ NHDS: nhds(data), NAMCS: namcs(data) })) {
    if (!bench.wants(title)) continue;
    const { scores, embeddings } = await runExperiment(
      { sources: { all: { ...source, minPatients: 11 } }, embeddings: floors, evaluators },
      { threads },
    );
    bench.table(
      title,
      Object.entries(embeddings).map(([name, embedding]) => ({
        '': name,
        Concepts: embedding.keys.length,
        'Zero vectors': embedding.keys.filter((_, row) => !vectorAt(embedding, row).some(Boolean)).length,
        ...Object.fromEntries(
          scores.filter(({ subject }) => subject === name).map(({ evaluator, value }) => [evaluator, value]),
        ),
      })),
    );
  }
}
