import { definePlugin, inject, injectable, nearestNeighbours, Options, tokens, Type } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { readPairs } from '@medvec/sdk/ontologies';
import { searchShifted } from '@medvec/sdk/vectors';
import { areTooFew, meanOver } from './measurement.js';
import { conceptsOf, queriesAmong, type Query } from './queries.js';
import { kOption, pairOptions } from './options.js';
import { readOnce } from './read-once.js';

const options = Options({
  ...pairOptions,
  analogies: Type.Boolean({
    default: false,
    description: 'Also search by analogy with each known pair in turn.',
  }),
  k: kOption,
});

@injectable()
class PairRelatedness implements EmbeddingEvaluator {
  private readonly ontology = readOnce(this, () => readPairs(this.options, this));

  constructor(
    @inject(tokens.options) readonly options: PairRelatednessOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.signal) readonly signal: Services['signal'],
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.progress) readonly progress: Services['progress'],
  ) {}

  async concepts() {
    return conceptsOf(await this.ontology());
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const { k, analogies } = this.options;
    const { keys } = embedding;
    const queries = queriesAmong(keys, await this.ontology());
    const rates = {
      neighbours: await hitsByNeighbours(embedding, queries, k, this),
      ...(analogies && (await hitsByAnalogy(embedding, queries, k, this))),
    };
    const targets = queries.flatMap((query) => query.targets);
    return Object.entries(rates).map(([metric, values]) => ({
      ...meanOver(
        metric,
        queries.map(({ row }) => keys[row]),
        values,
      ),
      ...explain(metric, k),
      covered: { pairs: targets.length, targets: new Set(targets).size, candidates: keys.length },
      tooSmall: areTooFew(keys.length, k),
    }));
  }
}

type PairRelatednessOptions = Static<typeof options>;

export const pairRelatedness = definePlugin({
  kind: 'evaluator',
  name: 'pair-relatedness',
  description:
    "Whether a drug's neighbours include a disease that it treats, or any such relation (MRM-NDF-RT).",
  options,
  create: (_, container) => container.resolve(PairRelatedness),
});

function explain(metric: string, k: number): Pick<Measurement, 'meaning' | 'task'> {
  const share = `The share of queries, such as drugs, with a known partner, such as a disease that they treat, among the ${k} concepts nearest to`;
  if (metric === 'neighbours') return { meaning: `${share} them.`, task: 'finding known pairs' };
  const which =
    metric === 'best-seed' ? 'the known pair that works best' : 'a known pair, averaged over the pairs';
  return { meaning: `${share} their analogy with ${which}.` };
}

async function hitsByNeighbours(
  embedding: Embedding,
  queries: Query[],
  k: number,
  { kernels }: Pick<Services, 'kernels'>,
) {
  const nearest = await nearestNeighbours(embedding, { k, queries: queries.map(({ row }) => row) }, kernels);
  return queries.map(({ targets }, index) =>
    Number(targets.some((target) => nearest[index].rows.includes(target))),
  );
}

async function hitsByAnalogy(
  embedding: Embedding,
  queries: Query[],
  k: number,
  { kernels, progress }: Pick<Services, 'kernels' | 'progress'>,
) {
  const seeds = queries.flatMap(({ row, targets }) => targets.map((target) => ({ from: row, to: target })));
  // The query stays among its own neighbours, as in the authors' code, so k + 1 places count.
  const search = { queries, places: k + 1 };
  const all = await searchShifted(embedding, { ...search, shifts: seeds }, kernels, progress);
  const best = all.hitsByShift.reduce((most, hits, seed, each) => (hits > each[most] ? seed : most), 0);
  const { hitsByQuery } = await searchShifted(embedding, { ...search, shifts: [seeds[best]] }, kernels);
  return {
    'mean-seed': Array.from(all.hitsByQuery, (hits) => hits / seeds.length),
    'best-seed': [...hitsByQuery],
  };
}
