import { EmbeddingName, expandPath, InputError, OneOrMany, Path, Type } from '@medvec/sdk';
import type { Fault, Static } from '@medvec/sdk';
import { log } from '@medvec/sdk/kernels';
import { highest, listOf, mostCandidates, type TObject } from '@medvec/sdk/unstable';
import { CalibratedNormaliser, type Scorer } from '../../learning/calibrated-normaliser.js';
import type { Shortlist } from '../../learning/shortlist.js';
import { supervisedRows, type TrainingSet } from '../../learning/training-set.js';
import { learnRules, vocabularyOf } from '../../lexical/learn-rules.js';
import { Lexicon, type LexicalRules } from '../../lexical/lexicon.js';
import { checkLexical, lexicalOptions } from '../../lexical/options.js';
import type { ModelServices } from '../../services.js';
import { readWordVectors, type VectorSource, type WordVectors } from './word-vectors.js';

/** The options that every model over word vectors has. */
export const wordOptions = {
  vectors: Type.Optional(
    OneOrMany(Path('A word2vec or GloVe file.'), {
      description: 'Word vectors. With several, a model is fitted on each and their probabilities averaged.',
    }),
  ),
  embedding: Type.Optional(
    OneOrMany(EmbeddingName('An embedding whose keys are words.'), {
      description: 'Word vectors from this experiment, instead of `vectors` or beside them.',
    }),
  ),
  commonWords: Type.Integer({
    minimum: 0,
    default: 100_000,
    description: 'How many of the first word vectors to keep, besides those of the examples and names.',
  }),
  lexical: lexicalOptions({ spelling: true }),
};

export type WordOptions = Static<TObject<typeof wordOptions>>;

export function checkWordOptions(options: WordOptions): Fault[] {
  if (options.vectors || options.embedding) return checkLexical(options);
  return [{ option: [], message: 'This model needs word vectors. Give `vectors` or `embedding`.' }];
}

/** A distinct phrase as the rows of its words' vectors, with the concept of each time that it was given. */
export interface Sentence {
  words: number[];
  concepts: number[];
}

/** Adds each sentence's probability of each concept to `sums`, a row a sentence. */
export type Predictor = (sentences: number[][], sums: Float32Array) => void;

/** The most sentences that a predictor is given at once. */
export const predictionBatch = 32;

interface State<Weights> {
  rules: LexicalRules;
  concepts: number;
  members: { vectors: WordVectors; weights: Weights }[];
}

/** A classifier of phrases by their words' vectors, among the concepts that have examples. */
export abstract class WordModel<Options extends WordOptions, Weights> extends CalibratedNormaliser<
  State<Weights>
> {
  protected readonly prior = [
    { mean: 1, deviation: 0.3 },
    { mean: -4, deviation: 2 },
  ];
  /** These models have no cosine, so the best concept's probability stands in for one. */
  protected readonly leastSimilarity = 0.2;

  constructor(
    protected readonly options: Options,
    services: ModelServices,
  ) {
    super(services);
  }

  protected abstract train(sentences: Sentence[], vectors: WordVectors, concepts: number): Promise<Weights>;
  protected abstract predictor(weights: Weights, vectors: WordVectors, concepts: number): Predictor;

  protected async prepare(whole: TrainingSet) {
    if (whole.taught === 0) {
      throw new InputError('This model learns from examples. Give `train`, or use `ngrams` or `encoder`.');
    }
    const { vectors, embedding, commonWords, lexical } = this.options;
    const names = whole.names.filter(({ concept }) => concept < whole.taught);
    const rules = await learnRules(lexical, { ...whole, names }, this.services);
    const { used, trusted } = vocabularyOf(rules, { ...whole, names });
    const sources: VectorSource[] = [
      ...listOf(vectors)
        .flatMap(expandPath)
        .map((path) => ({ path })),
      ...listOf(embedding).map((embedding) => ({ embedding })),
    ];
    const sets: WordVectors[] = [];
    for (const source of sources) {
      sets.push(await readWordVectors(source, { used, trusted, commonWords }, this.services));
    }
    const readers = sets.map((set) => wordReader(rules, set));

    return async (training: TrainingSet) => {
      const members: State<Weights>['members'] = [];
      for (const [index, vectors] of sets.entries()) {
        const sentences = await this.sentencesOf(training, readers[index]);
        members.push({ vectors, weights: await this.train(sentences, vectors, training.taught) });
      }
      return { rules, concepts: training.taught, members };
    };
  }

  protected scorer({ rules, concepts, members }: State<Weights>): Scorer {
    const parts = members.map(({ vectors, weights }) => ({
      read: wordReader(rules, vectors),
      predict: this.predictor(weights, vectors, concepts),
    }));
    return async (phrases) => {
      const shortlists: Shortlist[] = [];
      for (let start = 0; start < phrases.length; start += predictionBatch) {
        const batch = phrases.slice(start, start + predictionBatch);
        const sums = new Float32Array(batch.length * concepts);
        const sentences = parts.map(({ read }) => batch.map(read));
        parts.forEach(({ predict }, part) => predict(sentences[part], sums));
        for (const row of batch.keys()) {
          const hasWords = sentences.some((part) => part[row].length > 0);
          const own = sums.subarray(row * concepts, (row + 1) * concepts);
          const best = hasWords ? highest(own, mostCandidates) : [];
          shortlists.push({
            concepts: best,
            evidence: best.map((concept) => log(own[concept] / parts.length)),
            similarity: hasWords ? own[best[0]] / parts.length : 0,
          });
        }
        await this.services.pause();
      }
      return shortlists;
    };
  }

  /** The vocabulary has the examples' words, and the language models have runs of them. */
  protected holdsPhrases(): boolean {
    return true;
  }

  private async sentencesOf(training: TrainingSet, read: (phrase: string) => number[]): Promise<Sentence[]> {
    const sentences = new Map<string, Sentence>();
    for (const { phrase, concept } of supervisedRows(training)) {
      const words = read(phrase);
      const key = words.join();
      if (!sentences.has(key)) sentences.set(key, { words, concepts: [] });
      sentences.get(key)!.concepts.push(concept);
      await this.services.pause();
    }
    return [...sentences.values()].filter(({ words }) => words.length > 0);
  }
}

/** Gives the rows of a phrase's known words. A stem takes the vector of the first word that has it. */
function wordReader(rules: LexicalRules, { words }: WordVectors): (phrase: string) => number[] {
  const lexicon = new Lexicon(rules, words);
  const rows = new Map<string, number>();
  for (let row = words.length - 1; row >= 0; row--) rows.set(lexicon.stem(words[row]), row);
  return (phrase) => lexicon.normalise(phrase).flatMap((word) => rows.get(word) ?? []);
}
