import { Random, vectorAt } from '@medvec/core';
import { countCooccurrences, countPatients } from '@medvec/graphs';
import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';
import { corpusOf } from '../../graphs/src/counting.fixtures.js';

export async function start(plugin, options = {}, services = {}) {
  const started = await startPlugin(plugin, options, { threads: 1, ...services });
  onTestFinished(() => started.close());
  return started;
}

export async function train(plugin, sources, options = {}, services = {}) {
  return (await start(plugin, options, services)).product.train(sources);
}

/** A source from bags of keys, each a patient's only one. It keeps every concept. */
export function sourceOf(bags, weight = 1) {
  return { ...patientsSource(bags.map((bag) => [bag])), weight, minPatients: 1 };
}

/** A source from each patient's bags of keys. */
export function patientsSource(patients) {
  const keys = [...new Set(patients.flat(2))];
  const ids = new Map(keys.map((key, id) => [key, id]));
  const corpus = corpusOf(keys, [patients.map((bags) => bags.map((bag) => bag.map((key) => ids.get(key))))]);
  return {
    name: 'bags',
    weight: 1,
    corpus: async () => corpus,
    summary: async () => ({ patients: corpus.patients, bags: corpus.bags }),
    patientsPerConcept: () => countPatients(corpus),
    graph: (counting) => countCooccurrences(corpus, counting),
  };
}

/** Bags of three concepts from one topic and one from any. A key is `topic:member`. */
export function topicBags({ topics = 12, members = 8, bags = 3000, seed = 1 } = {}) {
  const random = new Random(seed);
  const member = (topic) => `${topic}:${random.below(members)}`;
  return Array.from({ length: bags }, () => {
    const topic = random.below(topics);
    return [...new Set([member(topic), member(topic), member(topic), member(random.below(topics))])];
  });
}

export function cosine(embedding, a, b) {
  const [u, v] = [a, b].map((key) => vectorAt(embedding, embedding.keys.indexOf(key)));
  return u.reduce((sum, value, i) => sum + value * v[i], 0) / Math.hypot(...u) / Math.hypot(...v);
}

/** The share of concepts whose nearest other is of their own topic. */
export function shareInTopic(embedding) {
  const { keys } = embedding;
  const nearest = (key) => {
    const scores = keys.map((other) => (other === key ? -Infinity : cosine(embedding, key, other)));
    return keys[scores.indexOf(Math.max(...scores))];
  };
  return keys.filter((key) => nearest(key).split(':')[0] === key.split(':')[0]).length / keys.length;
}
