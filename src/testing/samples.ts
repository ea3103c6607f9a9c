// Small made-up inputs for the conformance kit. Each call gives new, equal ones.

import {
  createEmbedding,
  Random,
  type Block,
  type ConceptSource,
  type Corpus,
  type Embedding,
  type EventQuery,
  type Example,
  type LabelledDocument,
  type PatientEvents,
  type NormaliserData,
  type NormaliserModel,
  type TextReader,
} from '@medvec/core';
import { withReader } from '@medvec/coding';
import { wholeText } from '@medvec/reader-english';
import { wordingsOf } from '@medvec/text';
import { countCooccurrences } from '@medvec/graphs';

const concepts = 400;
const groupSize = 8;
const bagSize = 4;
const bags = 1_200;

export function sampleKeys(): string[] {
  return Array.from({ length: concepts }, (_, concept) => `Sample:${concept}`);
}

/** A patient a bag, each drawn from one group of concepts. Every concept is equally common. */
export function sampleCorpus(): { corpus: Corpus; block: Block } {
  const random = new Random('sample corpus');
  const mentions = Array.from({ length: (bags * bagSize) / groupSize }, (_, turn) =>
    random.shuffle(Array.from({ length: groupSize }, (_, member) => (turn * groupSize + member) % concepts)),
  );
  const block: Block = {
    offsets: Uint32Array.from({ length: bags + 1 }, (_, bag) => bag * bagSize),
    concepts: Uint32Array.from(mentions.flat()),
    patients: Uint32Array.from({ length: bags }, (_, bag) => bag),
  };
  const vocabulary = {
    keys: sampleKeys(),
    counts: new Float64Array(concepts).fill((bags * bagSize) / concepts),
  };
  const readBlock = () => Promise.resolve(block);
  return { corpus: { vocabulary, ordered: false, patients: bags, bags, blocks: 1, readBlock }, block };
}

/** A name for each sample key, and for one more code of its system, which no bag has. */
export function sampleNames(): Map<string, string> {
  const keys = sampleKeys();
  return new Map([...keys, `${keys[0]}-new`].map((key, id) => [key, `Finding ${id} of kind k${id % 5}`]));
}

export function sampleEmbedding(keys: string[]): Embedding {
  const random = new Random('sample embedding');
  const dimensions = 16;
  const values = new Float32Array(keys.length * dimensions).map(() => random.float() - 0.5);
  return {
    ...createEmbedding(keys, values, dimensions),
    counts: Float64Array.from(keys, () => 11 + random.below(500)),
  };
}

const sayings: Record<string, string[]> = {
  headache: ['my head hurts', 'pounding head', 'bad headaches', 'pain in my head', 'sore head'],
  nausea: ['feel sick', 'sick to my stomach', 'queasy stomach', 'feeling queasy', 'felt very sick'],
  insomnia: ['cannot sleep', 'awake all night', 'no sleep', 'trouble sleeping', 'up all night'],
};

export function samplePhrases(): { data: NormaliserData; test: Example[] } {
  const examples = (from: number, to: number) =>
    Object.entries(sayings).flatMap(([concept, phrases]) =>
      phrases.slice(from, to).map((phrase) => ({ phrase, concept })),
    );
  const terminology = Object.keys(sayings).map((concept) => ({ concept, name: concept }));
  return { data: { examples: examples(0, 4), validation: [], terminology }, test: examples(3, 5) };
}

/** Each example as a document, of which it is the one mention. */
export function sampleDocuments(): LabelledDocument[] {
  return samplePhrases().data.examples.map(({ phrase, concept }) => ({
    text: `${phrase}.`,
    mentions: [{ start: 0, end: phrase.length, concept }],
  }));
}

/** Gives every phrase the same answers. */
export function sampleModel(): TextReader {
  const candidates = (k: number) =>
    Object.keys(sayings)
      .slice(0, k)
      .map((concept, rank) => ({ concept, name: concept, probability: 0.5 / (rank + 1) / (rank + 1) }));
  const model: NormaliserModel = {
    calibrated: false,
    holdsPhrases: false,
    rank: (phrases, k) => Promise.resolve(phrases.map(() => candidates(k))),
    save: () => Promise.resolve(),
  };
  return withReader(model, wholeText, { wordings: wordingsOf(samplePhrases().data) });
}

/** The corpus's patients, and a quarter as many held out who are like them. A bag's concepts come a day apart. */
async function* sampleEvents({ patients, limits }: EventQuery = {}): AsyncGenerator<PatientEvents> {
  const { concepts } = await sampleCorpus().corpus.readBlock(0);
  const room = [limits?.training ?? Infinity, limits?.heldOut ?? Infinity];
  for (let ordinal = 0; ordinal < 1.25 * bags; ordinal++) {
    const [patient, heldOut, first] = [String(ordinal), ordinal >= bags, (ordinal % bags) * bagSize];
    const events = Array.from(concepts.subarray(first, first + bagSize), (concept, day) => ({
      concept: `Sample:${concept}`,
      day,
      knownAt: day,
      bag: 0,
    }));
    if ((patients?.has(patient) ?? true) && room[Number(heldOut)]-- > 0) yield { patient, heldOut, events };
  }
}

/** What stands in for any stage that a plugin's options name. */
export const sampleStages = {
  sources: (): ConceptSource => ({
    corpus: () => Promise.resolve(sampleCorpus().corpus),
    graph: (counting) => countCooccurrences(sampleCorpus().corpus, counting),
    vocabulary: () => Promise.resolve(sampleCorpus().corpus.vocabulary),
    events: sampleEvents,
    holdsOut: true,
  }),
  embeddings: () => sampleEmbedding(sampleKeys()),
  normalisers: sampleModel,
};
