// Skip-gram on edges drawn from NAMCS's counts, beside skip-gram on its bags.

import { runExperiment } from 'medvec';
import { namcs } from '../data-sets.js';
import type { Bench } from '../harness/index.js';

export default async function (bench: Bench) {
  const { source, evaluators } = namcs(bench.data.bind(bench));
  const skipgram = (options: object) => ({
    source: 'all',
    trainer: { use: 'skipgram' as const, dimensions: 100, ...options },
  });
  const embeddings = {
    bags: skipgram({}),
    'edges-20-negatives': skipgram({ samples: 5e7 }),
    'edges-5-negatives': skipgram({ samples: 5e7, negatives: 5 }),
  };
  const { scores } = await runExperiment(
    { sources: { all: source }, embeddings, evaluators },
    { threads: bench.threads },
  );
  bench.table(
    'NAMCS, 100 dimensions',
    scores.map(({ subject, evaluator, value, n }) => ({ '': subject, evaluator, value, queries: n })),
  );
}
