import {
  definePlugin,
  inject,
  injectable,
  InputError,
  nearestNeighbours,
  OneOrMany,
  Options,
  tokens,
  Type,
} from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { ontologyOptions, readTypes, type Types } from '@medvec/sdk/ontologies';
import { compareText, listOf, nearestFirst, remember, sumOf } from '@medvec/sdk/unstable';
import { areTooFew, discountedGain, discountsTo, meanOver, nothingToScore } from './measurement.js';
import { kOption } from './options.js';
import { readOnce } from './read-once.js';

const options = Options({
  ...ontologyOptions.types.properties,
  only: Type.Optional(OneOrMany(Type.String(), { description: 'The types to score. By default, all.' })),
  k: kOption,
});

@injectable()
class ConceptualSimilarity implements EmbeddingEvaluator {
  private readonly ontology = readOnce(this, async () =>
    keepOnly(await readTypes(this.options, this), listOf(this.options.only)),
  );

  constructor(
    @inject(tokens.options) readonly options: ConceptualSimilarityOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.signal) readonly signal: Services['signal'],
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
  ) {}

  async concepts() {
    return new Set((await this.ontology()).keys());
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const { k } = this.options;
    const { keys } = embedding;
    const types = await this.ontology();
    const members = new Map<string, Set<number>>();
    keys.forEach((key, row) =>
      types.get(key)?.forEach((type) => remember(members, type, () => new Set()).add(row)),
    );
    if (members.size === 0) throw nothingToScore(keys, types.keys(), 'none has a type');

    const queries = [...keys.keys()].filter((row) => types.has(keys[row]));
    const nearest = await nearestNeighbours(embedding, { k, queries }, this.kernels);
    const neighboursOf = new Map(queries.map((row, index) => [row, nearest[index].rows]));
    const discounts = discountsTo(k);
    const largestFirst = [...members].sort(([a, x], [b, y]) => y.size - x.size || compareText(a, b));
    return largestFirst.map(([type, rows]) => {
      const gains = [...rows].map((row) =>
        discountedGain(neighboursOf.get(row)!, (other) => rows.has(other), discounts),
      );
      const mean = meanOver(
        type,
        [...rows].map((row) => keys[row]),
        gains,
      );
      const squares = gains.map((gain) => (gain - mean.value) * (gain - mean.value));
      return {
        ...mean,
        meaning: `How many of the ${k} nearest neighbours of a concept of this type have the type too, the nearest counting most, from 0 to ${sumOf(discounts).toFixed(2)}.`,
        sd: Math.sqrt(sumOf(squares) / gains.length),
        covered: { concepts: rows.size, candidates: keys.length },
        tooSmall: areTooFew(keys.length, k),
      };
    });
  }
}

type ConceptualSimilarityOptions = Static<typeof options>;

export const conceptualSimilarity = definePlugin({
  kind: 'evaluator',
  name: 'conceptual-similarity',
  description: "Whether a concept's neighbours have its type, such as its UMLS semantic type (MCSM).",
  options,
  create: (_, container) => container.resolve(ConceptualSimilarity),
});

function keepOnly(types: Types, wanted: readonly string[]): Types {
  if (wanted.length === 0) return types;
  const isWanted = (type: string) => wanted.some((name) => sameName(name, type));
  const names = [...new Set([...new Set(types.values())].flat())];
  const missing = wanted.find((name) => !names.some((type) => sameName(name, type)));
  if (missing !== undefined) {
    const nearest = nearestFirst(missing, names).slice(0, 10).join('; ');
    throw new InputError(`No concept has the type "${missing}". The nearest: ${nearest}.`, {
      option: ['only'],
    });
  }
  const kept: Types = new Map();
  for (const [key, own] of types)
    if (own.some(isWanted)) kept.set(key, own.every(isWanted) ? own : own.filter(isWanted));
  return kept;
}

function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
