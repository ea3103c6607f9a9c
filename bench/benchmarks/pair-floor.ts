// What `minPairPatients` hides, and what it costs.

import { vectorAt } from '@medvec/core';
import { runExperiment } from 'medvec';
import { namcs, nhds } from '../data-sets.js';
import type { Bench } from '../harness/index.js';
import { heldOutDischarges } from '../held-out-discharges.js';
import { plantPairs } from '../planted-pairs.js';

const floors = Object.fromEntries(
  [1, 2, 3].map((minPairPatients) => [
    `floor-${minPairPatients}`,
    { source: 'all', trainer: { use: 'affinity' as const, minPairPatients } },
  ]),
);

const others = {
  informed: { source: 'all', trainer: { use: 'informed' } },
  svd: { source: 'all', trainer: { use: 'svd' } },
} as const;

export default async function (bench: Bench) {
  const data = bench.data.bind(bench);
  const { threads } = bench;
  for (const visits of [1, 30]) {
    const title = `Planted pairs, in ${visits} of a patient's bags`;
    if (!bench.wants(title)) continue;
    const planted = await plantPairs(data, bench.folder, visits);
    const { embeddings } = await runExperiment(
      { labels: namcs(data).labels, sources: { all: planted.source }, embeddings: { ...floors, ...others } },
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

  if (bench.wants('Membership')) {
    const { source } = await heldOutDischarges(data('events', 'nhds-2010', 'nhds2010.csv.gz'), bench.folder);
    const { scores } = await runExperiment(
      {
        labels: nhds(data).labels,
        sources: { all: source },
        embeddings: { affinity: { source: 'all' }, ...others },
        evaluators: { audit: { use: 'membership', source: 'all' } },
      },
      { threads },
    );
    bench.table(
      'Membership among held-out discharges, at default settings',
      scores.map(({ subject, value, interval }) => ({
        '': subject,
        AUC: value,
        From: interval![0],
        To: interval![1],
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
