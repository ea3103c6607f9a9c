import { definePlugin, inject, injectable, nearestNeighbours, Options, systemOf, tokens } from '@medvec/sdk';
import type { Corpus, Embedding, EmbeddingEvaluator, Measurement, Services } from '@medvec/sdk';
import { meanOver } from './measurement.js';
import { decoySystem, plantDecoys } from './plant-decoys.js';

const commonest = 100;
const k = 10;
const nearCosine = 0.7;

@injectable()
class Decoys implements EmbeddingEvaluator {
  constructor(
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.random) readonly random: Services['random'],
  ) {}

  alter(corpus: Corpus): Promise<Corpus> {
    return plantDecoys(corpus, this.random('decoys', corpus.bags));
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const { keys, counts } = embedding;
    const isDecoy = (row: number) => systemOf(keys[row]) === decoySystem;
    const decoys = [...keys.keys()].filter(isDecoy);
    const real = [...keys.keys()].filter((row) => !isDecoy(row));
    const queries = real.toSorted((a, b) => (counts ? counts[b] - counts[a] : 0)).slice(0, commonest);
    const ofCommon = await nearestNeighbours(embedding, { k, queries }, this.kernels);
    const ofDecoys = await nearestNeighbours(
      embedding,
      { k: 1, queries: decoys, candidates: real },
      this.kernels,
    );
    const keysOf = (rows: number[]) => rows.map((row) => keys[row]);
    const both = { lowerIsBetter: true, covered: { concepts: real.length, decoys: decoys.length } };
    return [
      {
        ...meanOver(
          'among-nearest',
          keysOf(queries),
          ofCommon.map(({ rows }) => rows.filter(isDecoy).length / k),
        ),
        ...both,
        meaning: `The share of the commonest concepts' ${k} nearest places that go to made-up concepts, planted in random bags. 0 is best.`,
        task: 'keeping chance out of neighbours',
      },
      {
        ...meanOver(
          'near',
          keysOf(decoys),
          ofDecoys.map(({ similarities }) => Number(similarities[0] >= nearCosine)),
        ),
        ...both,
        meaning: `The share of made-up concepts that have a cosine of ${nearCosine} or more with a real one. 0 is best.`,
      },
    ];
  }
}

export const decoys = definePlugin({
  kind: 'evaluator',
  name: 'decoys',
  description:
    'Whether the vectors invent neighbours. It trains again with made-up concepts in random bags, which should be near to nothing.',
  options: Options({}),
  create: (_, container) => container.resolve(Decoys),
});
