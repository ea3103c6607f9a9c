import { Random, rootContainer, tokens, vectorAt } from '@medvec/core';
import { countCooccurrences } from '@medvec/graphs';
import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';
import plugins from '../dist/index.js';

/** A source in memory, from blocks of bags of keys. */
export function sourceOf(blocks, { ordered = false, weight = 1 } = {}) {
  const mentions = new Map();
  for (const key of blocks.flat(2)) mentions.set(key, (mentions.get(key) ?? 0) + 1);
  const keys = [...mentions.keys()].sort((a, b) => mentions.get(b) - mentions.get(a));
  const ids = new Map(keys.map((key, id) => [key, id]));
  const packed = blocks.map((bags) => {
    let end = 0;
    return {
      offsets: Uint32Array.from([[], ...bags], (bag) => (end += bag.length)),
      concepts: Uint32Array.from(bags.flat(), (key) => ids.get(key)),
      patients: Uint32Array.from(bags.keys()),
    };
  });
  const bags = blocks.flat().length;
  const corpus = {
    vocabulary: { keys, counts: Float64Array.from(keys, (key) => mentions.get(key)) },
    ...{ ordered, bags, patients: bags, blocks: blocks.length },
    readBlock: async (index) => packed[index],
  };
  return {
    name: 'bags',
    weight,
    corpus: async () => corpus,
    graph: (counting) => countCooccurrences(corpus, counting),
  };
}

/** Bags of up to four of the eight concepts of one topic, such as `T:c5`, and a concept from anywhere. */
export function topicBags(bags, topics = 'abcdef') {
  const random = new Random('topics', topics);
  const anyTopic = () => topics[random.below(topics.length)];
  return Array.from({ length: bags }, () => {
    const topic = anyTopic();
    return [
      ...new Set([topic, topic, topic, topic, anyTopic()].map((each) => `T:${each}${random.below(8)}`)),
    ];
  });
}

/** The share of concepts whose nearest neighbour is of their own topic. */
export function purity(embedding) {
  const { keys } = embedding;
  const dot = (a, b) =>
    vectorAt(embedding, a).reduce((sum, value, i) => sum + value * vectorAt(embedding, b)[i], 0);
  const pure = keys.filter((key, a) => {
    const likeness = keys.map((_, b) => (a === b ? -Infinity : dot(a, b) / Math.sqrt(dot(b, b))));
    return keys[likeness.indexOf(Math.max(...likeness))][2] === key[2];
  });
  return pure.length / keys.length;
}

export async function startSkipgram(options = {}, { checkpoint = undefined, ...services } = {}) {
  const container = rootContainer.createChildContainer();
  if (checkpoint) container.register(tokens.checkpoint, { useValue: checkpoint });
  const small = { dimensions: 8, negatives: 5, subsample: 0, ...options };
  const started = await startPlugin(plugins[0], small, { threads: 1, container, ...services });
  onTestFinished(() => started.close());
  return started;
}

export async function train(sources, options = {}, services = {}) {
  return (await startSkipgram(options, services)).product.train(sources);
}
