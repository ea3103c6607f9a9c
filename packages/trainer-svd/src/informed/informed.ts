import { definePlugin, inject, injectable, InputError, systemOf, tokens } from '@medvec/sdk';
import type { Embedding, Services, Trainer, WeightedSource } from '@medvec/sdk';
import { readHierarchy } from '@medvec/sdk/ontologies';
import { checkEncoder, Transformers } from '@medvec/sdk/vectors';
import { compareText, formatCount, listOf } from '@medvec/sdk/unstable';
import { affinityBytes, affinityVectors } from '../affinity/affinity-vectors.js';
import { suitedRank } from '../affinity/dimensions.js';
import { estimateGraph } from '../affinity/estimate-graph.js';
import { reliabilityOf } from '../affinity/evidence.js';
import { adviceOnEvidence, evidencedGraph } from '../affinity/evidenced-graph.js';
import { embeddingOf, type GraphOutline } from '../training-graph.js';
import { codeBookOf } from './code-book.js';
import { constants } from './constants.js';
import { featuresOf } from './features.js';
import { informedBytes, informedVectors } from './informed-vectors.js';
import { meaningsOf } from './meanings.js';
import { informedOptions, type InformedOptions } from './options.js';
import { operatorBytes } from '../sparse-rows.js';

/** What fits in a workspace at the usual dimensions. An encoder gives each code hundreds of features more. */
const mostCodes = 500_000;
const mostEncodedCodes = 150_000;

@injectable()
class Informed implements Trainer {
  constructor(
    @inject(tokens.options) readonly options: InformedOptions,
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.random) readonly random: Services['random'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.progress) readonly progress: Services['progress'],
    @inject(tokens.signal) readonly signal: AbortSignal,
    @inject(Transformers) readonly transformers: Transformers,
  ) {}

  async train(sources: WeightedSource[]): Promise<Embedding> {
    const { options } = this;
    const evidenced = await evidencedGraph(sources, options, this);
    const { graph } = evidenced;
    const { book, labels } = await readCodeBook(sources, graph, options, this);
    if (options.encoder) {
      book.meanings = await meaningsOf(book.names, options.encoder, this.transformers, this);
    }
    const features = await featuresOf(book, this.signal);
    if (features.width === 0) {
      this.log.warn(
        'No two concepts share an ancestor or a word, so the vectors come from the records alone. ' +
          'Give `labels`, or the trainer a `hierarchy`.',
      );
    }

    const dimensions = dimensionsFor(graph, features.width, options);
    const own = {
      vectors: await affinityVectors(evidenced, dimensions.records, options, this),
      reliability: reliabilityOf(evidenced),
    };
    const vectors = await informedVectors({ book, features, graph, dimensions }, own, options, this);
    const counts = new Float64Array(book.keys.length);
    counts.set(graph.vocabulary.counts);
    const advice = `They have no kin in the code book either. ${adviceOnEvidence(sources, options)}`;
    const vocabulary = { keys: [...book.keys], counts };
    return { ...embeddingOf({ vocabulary }, vectors, this.log, advice), labels };
  }

  async memory(sources: WeightedSource[]): Promise<number> {
    const { options } = this;
    const { graph, bytes } = await estimateGraph(sources, options, this);
    const { book } = await readCodeBook(sources, graph, options, this);
    const features = await featuresOf(book, this.signal);
    const dimensions = dimensionsFor(graph, features.width, options);
    const working = informedBytes({ book, features, graph, dimensions });
    const vectors = 4 * book.keys.length * (dimensions.records + dimensions.book);
    const held = bytes + operatorBytes(features) + 2 * vectors;
    return held + Math.max(affinityBytes(graph, dimensions.records), working);
  }
}

export const informed = definePlugin({
  kind: 'trainer',
  name: 'informed',
  description:
    "Co-occurrence, the codes' hierarchy and their names in one space. A rare code leans on its kin.",
  options: informedOptions,
  sees: ['names', 'hierarchy'],
  check: ({ encoder }) =>
    (encoder ? checkEncoder(encoder) : []).map((fault) => ({ ...fault, option: ['encoder'] })),
  create: (_, container) => container.resolve(Informed),
});

/** The graph's concepts come first. Which others there are never depends on whether a patient has them. */
async function readCodeBook(
  sources: WeightedSource[],
  { vocabulary }: GraphOutline,
  { cover, hierarchy, encoder }: InformedOptions,
  services: Pick<Services, 'tables' | 'log' | 'signal'>,
) {
  const labels = new Map<string, string>();
  const add = (key: string, name?: string) => name && !labels.has(key) && labels.set(key, name);
  for (const source of sources) {
    const names = await source.labels?.();
    for (const key of vocabulary.keys) add(key, names?.get(key));
  }
  const systems = [...new Set(vocabulary.keys.map(systemOf))];
  for (const source of cover === 'labels' ? sources : [])
    for (const [key, name] of (await source.codeBook?.(systems)) ?? []) add(key, name);

  const recorded = new Set(vocabulary.keys);
  const others = [...labels.keys()].filter((key) => !recorded.has(key)).sort(compareText);
  if (cover === 'labels' && others.length === 0)
    services.log.warn('`cover: labels` adds no codes: `labels` names none but those that the records have.');
  const keys = [...vocabulary.keys, ...others];
  const most = encoder ? mostEncodedCodes : mostCodes;
  if (keys.length > most) {
    throw new InputError(
      `There are ${formatCount(keys.length)} codes to cover, and the limit is ${formatCount(most)}` +
        `${encoder ? ' with an encoder' : ''}. Give \`labels\` fewer codes, or set \`cover: records\`.`,
      { option: ['cover'] },
    );
  }
  return { labels, book: codeBookOf(keys, labels, await readHierarchy(listOf(hierarchy), keys, services)) };
}

/** Where the book relates no two concepts, it takes no room. */
function dimensionsFor({ vocabulary }: GraphOutline, features: number, { dimensions }: InformedOptions) {
  const most = dimensions
    ? Math.ceil(dimensions / (features > 0 ? 2 : 1))
    : suitedRank(vocabulary.keys.length);
  const records = Math.min(vocabulary.keys.length, most);
  return { records, book: dimensions ? dimensions - records : features > 0 ? constants.bookDimensions : 0 };
}
