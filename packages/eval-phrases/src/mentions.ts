import {
  definePlugin,
  inject,
  injectable,
  InputError,
  Options,
  tokens,
  type Measurement,
  type NormaliserTrial,
} from '@medvec/sdk';

type Found = { start: number; end: number; concept: string };

/** For each document: the items that are right, those given, and those wanted. */
type Counts = [right: number, given: number, wanted: number][];

const meanings: Record<string, string> = {
  f1: "The harmonic mean of precision and recall over each document's set of concepts, from 0 to 1.",
  precision: 'The share of the concepts found in a document that are labelled in it.',
  recall: 'The share of the concepts labelled in a document that are found in it.',
  'span-f1': 'The F1 of where mentions start and end, whatever their concepts, from 0 to 1.',
};

@injectable()
class Mentions {
  readonly subject = 'normaliser';

  constructor(@inject(tokens.signal) private readonly signal: AbortSignal) {}

  async evaluate({ model, documents = [] }: NormaliserTrial): Promise<Measurement[]> {
    if (documents.length === 0) {
      throw new InputError(
        'This scores whole documents, so the `test` of each normaliser must be a PubTator file.',
      );
    }
    const found = await model.annotate(documents.map(({ text }) => text));
    this.signal.throwIfAborted();
    const countsBy = (keyOf: (mention: Found) => string): Counts =>
      documents.map(({ mentions }, index) => {
        const [given, wanted] = [new Set(found[index].map(keyOf)), new Set(mentions.map(keyOf))];
        return [[...given].filter((key) => wanted.has(key)).length, given.size, wanted.size];
      });
    const concepts = countsBy(({ concept }) => concept);
    const spans = countsBy(({ start, end }) => `${start} ${end}`);
    return [
      { ...ratio('f1', concepts, 1, 1), task: 'finding concepts in text' },
      ratio('precision', concepts, 1, 0),
      ratio('recall', concepts, 0, 1),
      ratio('span-f1', spans, 1, 1),
    ];
  }
}

/** The right items over a weighted mean of those given and those wanted, each summed over the documents. */
function ratio(metric: string, counts: Counts, ofGiven: number, ofWanted: number): Measurement {
  const statistic = (indices: Uint32Array) => {
    let [right, all] = [0, 0];
    for (const index of indices) {
      right += counts[index][0] * (ofGiven + ofWanted);
      all += counts[index][1] * ofGiven + counts[index][2] * ofWanted;
    }
    return all > 0 ? right / all : 0;
  };
  return {
    metric,
    meaning: meanings[metric],
    value: statistic(Uint32Array.from(counts.keys())),
    n: counts.length,
    statistic,
  };
}

export const mentions = definePlugin({
  kind: 'evaluator',
  name: 'mentions',
  description: 'Scores what a normaliser finds in the whole documents of its test set, a PubTator file.',
  options: Options({}),
  create: (_, container) => container.resolve(Mentions),
});
