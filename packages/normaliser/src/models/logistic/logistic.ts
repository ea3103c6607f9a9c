import { definePlugin, inject, injectable, Options, tokens, Type, type Static } from '@medvec/sdk';
import { log, rowsOf, type Matrix } from '@medvec/sdk/kernels';
import { addProbabilities, minimise, regressionBytes, regressionLoss } from '@medvec/sdk/unstable';
import { ModelServices } from '../../services.js';
import { checkWordOptions, predictionBatch, WordModel, wordOptions } from '../word-vectors/word-model.js';
import type { Predictor, Sentence } from '../word-vectors/word-model.js';
import type { WordVectors } from '../word-vectors/word-vectors.js';

const options = Options({
  ...wordOptions,
  penalty: Type.Number({ exclusiveMinimum: 0, default: 1, description: 'The strength of the L2 penalty.' }),
  iterations: Type.Integer({ minimum: 1, default: 100, description: 'The most iterations of L-BFGS.' }),
});

interface Weights {
  /** Each word's inverse document frequency. */
  rarities: Float32Array;
  /** A row for each dimension and one for the bias, a column a concept. */
  coefficients: Float32Array;
}

@injectable()
class Logistic extends WordModel<Static<typeof options>, Weights> {
  constructor(
    @inject(tokens.options) settings: Static<typeof options>,
    @inject(ModelServices) services: ModelServices,
  ) {
    super(settings, services);
  }

  protected train(sentences: Sentence[], vectors: WordVectors, concepts: number): Promise<Weights> {
    const { penalty, iterations } = this.options;
    const width = vectors.dimensions + 1;
    const rarities = raritiesOf(sentences, vectors.words.length);
    return this.services.withWorkspace(
      regressionBytes(sentences.length, width, concepts),
      async (workspace) => {
        const features = workspace.matrix(sentences.length, width);
        writeMeans(
          features,
          sentences.map(({ words }) => words),
          vectors,
          rarities,
        );
        const loss = regressionLoss(workspace, features, sentences, { concepts, penalty });
        const best = await minimise(loss, new Float64Array(width * concepts), iterations, (done) =>
          this.services.progress('Fitting the regression', done, iterations),
        );
        return { rarities, coefficients: Float32Array.from(best) };
      },
    );
  }

  protected predictor(
    { rarities, coefficients }: Weights,
    vectors: WordVectors,
    concepts: number,
  ): Predictor {
    const width = vectors.dimensions + 1;
    const workspace = this.services.lastingWorkspace(regressionBytes(predictionBatch, width, concepts));
    const weights = workspace.matrix(width, concepts, coefficients);
    const blocks = [width, concepts].map((columns) => workspace.matrix(predictionBatch, columns));
    return (sentences, sums) => {
      const [features, logits] = blocks.map((block) => rowsOf(block, 0, sentences.length));
      writeMeans(features, sentences, vectors, rarities);
      workspace.multiplySync(logits, features, weights);
      addProbabilities(workspace, logits, sums);
    };
  }
}

function raritiesOf(sentences: Sentence[], vocabulary: number): Float32Array {
  const frequencies = new Float32Array(vocabulary);
  for (const { words } of sentences) for (const word of new Set(words)) frequencies[word]++;
  return frequencies.map((frequency) => 1 + log((1 + sentences.length) / (1 + frequency)));
}

/** Each row is the weighted mean of a sentence's word vectors, at the length of one word, and a 1 for the bias. */
function writeMeans(
  features: Matrix,
  sentences: number[][],
  { values, dimensions }: WordVectors,
  rarities: Float32Array,
): void {
  sentences.forEach((words, row) => {
    const mean = rowsOf(features, row, row + 1).data.fill(0);
    for (const word of words) {
      for (let at = 0; at < dimensions; at++) mean[at] += rarities[word] * values[word * dimensions + at];
    }
    const scale = Math.sqrt(dimensions / (mean.reduce((sum, value) => sum + value * value, 0) || 1));
    for (let at = 0; at < dimensions; at++) mean[at] *= scale;
    mean[dimensions] = 1;
  });
}

export const logistic = definePlugin({
  kind: 'normaliser',
  name: 'logistic',
  description: "Logistic regression on the IDF-weighted mean of a phrase's word vectors.",
  options,
  check: checkWordOptions,
  create: (_, container) => container.resolve(Logistic),
});
