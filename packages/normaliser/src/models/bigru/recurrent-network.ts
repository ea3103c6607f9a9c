import type { Random } from '@medvec/sdk';
import { asMatrix, columnsOf, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { addProbabilities, crossEntropy } from '@medvec/sdk/unstable';
import { floatsPerUnit, runGru, type GruWeights } from './gru.js';
import type { Sentence } from '../word-vectors/word-model.js';
import type { WordVectors } from '../word-vectors/word-vectors.js';

/** The network reads no further into a phrase than this. */
const mostWords = 64;

export interface Shape {
  dimensions: number;
  units: number;
  concepts: number;
}

interface Layers {
  directions: GruWeights[];
  output: Matrix;
}

/** A GRU over a sentence and one over its reverse, and a softmax over their last states. Inputs end in a 1, for biases. */
export class RecurrentNetwork {
  readonly weights: Float32Array;
  readonly gradient: Float32Array;
  private readonly layers: Layers;
  private readonly slopes: Layers;

  static bytes(shape: Shape, batch: number): number {
    const { dimensions, units, concepts } = shape;
    const perSentence =
      2 * mostWords * (dimensions + 1 + floatsPerUnit * units) + 2 * (2 * units + 1) + concepts;
    return 4 * (2 * weightCount(shape) + batch * perSentence);
  }

  constructor(
    private readonly workspace: Workspace,
    private readonly vectors: WordVectors,
    private readonly shape: Shape,
  ) {
    this.weights = workspace.float32(weightCount(shape));
    this.gradient = workspace.float32(weightCount(shape));
    this.layers = layersOf(this.weights, shape);
    this.slopes = layersOf(this.gradient, shape);
  }

  /** Glorot's uniform initialisation. */
  initialise(random: Random): void {
    const { directions, output } = this.layers;
    for (const { data, rows, columns } of [
      ...directions.flatMap(({ input, recurrent }) => [input, recurrent]),
      output,
    ]) {
      const limit = Math.sqrt(6 / (rows + columns));
      for (let at = 0; at < data.length; at++) data[at] = limit * (2 * random.float() - 1);
    }
  }

  /** Adds each sentence's probabilities to its row of `sums`. */
  predict(sentences: number[][], sums: Float32Array): void {
    const release = this.workspace.mark();
    const sorted = sentences.map((words, row) => ({ words, row })).sort(longestFirst);
    const { states } = this.read(sorted);
    const unsorted = this.workspace.matrix(states.rows, states.columns);
    sorted.forEach(({ row }, at) => {
      unsorted.data.set(
        states.data.subarray(at * states.stride, (at + 1) * states.stride),
        row * states.stride,
      );
    });
    addProbabilities(this.workspace, this.logitsOf(unsorted), sums);
    release();
  }

  /** Gives the loss of a batch, with a share of the last states dropped at random, and writes `gradient`. */
  backpropagate(batch: Sentence[], dropout: number, random: Random): number {
    const { workspace, layers, slopes } = this;
    const release = workspace.mark();
    const sorted = batch.toSorted(longestFirst);
    const { states, passes } = this.read(sorted);
    const isBias = (at: number) => (at + 1) % states.columns === 0;
    const kept = states.data.map((_, at) =>
      isBias(at) ? 1 : Number(random.float() >= dropout) / (1 - dropout),
    );
    multiplyEach(states.data, kept);

    const logits = this.logitsOf(states);
    const loss = crossEntropy(workspace, logits, sorted);
    workspace.multiplySync(slopes.output, states, logits, { transposeA: true });
    const stateSlopes = workspace.matrix(states.rows, states.columns);
    workspace.multiplySync(stateSlopes, logits, layers.output, { transposeB: true });
    multiplyEach(stateSlopes.data, kept);
    passes.forEach((back, direction) =>
      back(this.sideOf(stateSlopes, direction), slopes.directions[direction]),
    );
    release();
    return loss;
  }

  private read(sorted: { words: number[] }[]) {
    const { dimensions, values } = this.vectors;
    const sentences = sorted.map(({ words }) => words.slice(0, mostWords));
    const steps = sentences[0].map((_, step) => sentences.filter((words) => words.length > step));
    const states = this.workspace.matrix(sentences.length, 2 * this.shape.units + 1);
    for (let row = 1; row <= states.rows; row++) states.data[row * states.columns - 1] = 1;

    const passes = this.layers.directions.map((weights, direction) => {
      const order = steps.flatMap((active, step) =>
        active.map((words) => words.at(direction ? -1 - step : step)!),
      );
      const inputs = this.workspace.matrix(order.length, dimensions + 1);
      order.forEach((word, row) => {
        inputs.data.set(values.subarray(word * dimensions, (word + 1) * dimensions), row * inputs.stride);
        inputs.data[row * inputs.stride + dimensions] = 1;
      });
      const active = steps.map(({ length }) => length);
      return runGru(this.workspace, weights, inputs, active, this.sideOf(states, direction));
    });
    return { states, passes };
  }

  private logitsOf(states: Matrix): Matrix {
    const logits = this.workspace.matrix(states.rows, this.shape.concepts);
    this.workspace.multiplySync(logits, states, this.layers.output);
    return logits;
  }

  private sideOf(states: Matrix, direction: number): Matrix {
    return columnsOf(states, direction * this.shape.units, (direction + 1) * this.shape.units);
  }
}

function weightCount({ dimensions, units, concepts }: Shape): number {
  return 2 * (dimensions + 1 + units) * 3 * units + (2 * units + 1) * concepts;
}

function layersOf(values: Float32Array, { dimensions, units, concepts }: Shape): Layers {
  let end = 0;
  const next = (rows: number, columns: number) =>
    asMatrix(values.subarray(end, (end += rows * columns)), rows, columns);
  const direction = () => ({ input: next(dimensions + 1, 3 * units), recurrent: next(units, 3 * units) });
  return { directions: [direction(), direction()], output: next(2 * units + 1, concepts) };
}

function longestFirst(a: { words: number[] }, b: { words: number[] }): number {
  return b.words.length - a.words.length;
}

function multiplyEach(values: Float32Array, factors: Float32Array): void {
  for (let at = 0; at < values.length; at++) values[at] *= factors[at];
}
