import {
  compareText,
  definePlugin,
  formatCount,
  InputError,
  listOf,
  servicesOf,
  systemOf,
} from '@medvec/sdk';
import type { Graph, Services, WeightedSource } from '@medvec/sdk';
import { readHierarchy } from '@medvec/sdk/ontologies';
import { checkEncoder, Transformers } from '@medvec/sdk/vectors';
import { usualDimensions } from '../affinity-options.js';
import { affinityBytes } from '../affinity-vectors.js';
import { adviceOnPairs, affinityGraph, estimateGraph, learnAffinity } from '../learn-affinity.js';
import { embeddingOf } from '../training-graph.js';
import { codeBookOf } from './code-book.js';
import { featuresOf } from './features.js';
import { informedBytes, informedVectors } from './informed-vectors.js';
import { meaningsOf } from './meanings.js';
import { informedOptions, type InformedOptions } from './options.js';
import { operatorBytes } from './sparse-rows.js';

/** What fits in a workspace at the usual dimensions. An encoder gives each code hundreds of features more. */
const mostCodes = 500_000;
const mostEncodedCodes = 150_000;

export const informed = definePlugin({
  kind: 'trainer',
  name: 'informed',
  description:
    "Co-occurrence, the codes' hierarchy and their names in one space. A rare code leans on its kin.",
  options: informedOptions,
  sees: ['names', 'hierarchy'],
  check: ({ encoder }) =>
    (encoder ? checkEncoder(encoder) : []).map((fault) => ({ ...fault, option: ['encoder'] })),
  create(options, container) {
    const services = servicesOf(container);
    return {
      async train(sources) {
        const graph = await affinityGraph(sources, options, services);
        const { book, labels } = await readCodeBook(sources, graph, options, services);
        if (options.encoder) {
          const transformers = container.resolve(Transformers);
          book.meanings = await meaningsOf(book.names, options.encoder, transformers, services);
        }
        const features = await featuresOf(book, services.signal);
        if (features.width === 0) {
          services.log.warn(
            'No two concepts share an ancestor or a word, so the vectors come from the records alone. ' +
              'Give `labels`, or the trainer a `hierarchy`.',
          );
        }

        const dimensions = dimensionsFor(graph, features.width, options);
        const own = await learnAffinity(graph, { ...options, dimensions: dimensions.records }, services);
        const vectors = await informedVectors({ book, features, graph, dimensions }, own, options, services);
        const counts = new Float64Array(book.keys.length);
        counts.set(graph.vocabulary.counts);
        const advice = `They have no kin in the code book either. ${adviceOnPairs(sources, options)}`;
        const vocabulary = { keys: [...book.keys], counts };
        return { ...embeddingOf({ vocabulary }, vectors, services.log, advice), labels };
      },

      async memory(sources) {
        const { graph, bytes } = await estimateGraph(sources, options, services);
        const { book } = await readCodeBook(sources, graph, options, services);
        const features = await featuresOf(book, services.signal);
        const dimensions = dimensionsFor(graph, features.width, options);
        const working = informedBytes({ book, features, graph, dimensions });
        const vectors = 4 * book.keys.length * (dimensions.records + dimensions.book);
        const held = bytes + operatorBytes(features) + 2 * vectors;
        return held + Math.max(affinityBytes(graph, dimensions.records), working);
      },
    };
  },
});

/** The graph's concepts come first. Which others there are never depends on whether a patient has them. */
async function readCodeBook(
  sources: WeightedSource[],
  { vocabulary }: Graph,
  { cover, hierarchy, encoder }: InformedOptions,
  services: Services,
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
function dimensionsFor({ vocabulary }: Graph, features: number, { dimensions }: InformedOptions) {
  const most = dimensions ? Math.ceil(dimensions / (features > 0 ? 2 : 1)) : usualDimensions;
  const records = Math.min(vocabulary.keys.length, most);
  return { records, book: dimensions ? dimensions - records : features > 0 ? usualDimensions : 0 };
}
