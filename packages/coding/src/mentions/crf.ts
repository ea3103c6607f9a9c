import type { Random } from '@medvec/sdk';
import { exp } from '@medvec/sdk/kernels';
import { AdaGrad } from '@medvec/sdk/unstable';

/** A token is outside any mention, or the only, first, a middle or the last token of one. */
export const [outside, only, opening, middle, closing] = [0, 1, 2, 3, 4];
const tags = 5;
const follows = (previous: number, tag: number) =>
  (previous === opening || previous === middle) === (tag === middle || tag === closing);

/** Features are hashed into this many rows of weights, a column a tag. Before them come the transitions. */
const rows = 2 ** 17;
const epochs = 12;
const learningRate = 0.1;
/** The share of features hidden at each step, so that the words around a mention learn as much as its own. */
const dropout = 0.3;

/** `width` hashes for each token. */
export interface Features {
  hashes: Int32Array;
  width: number;
}

export interface Tagged extends Features {
  tags: Uint8Array;
}

const rowOf = (hash: number) => (tags + (hash & (rows - 1))) * tags;

/** The forward and backward sums of a linear-chain conditional random field over one sentence. */
export class Lattice {
  readonly length: number;
  private readonly odds: Float64Array;
  private readonly transitions = new Float64Array(tags * tags);
  private readonly forward: Float64Array;
  private readonly backward: Float64Array;
  private readonly scales: Float64Array;

  constructor(weights: Float32Array, { hashes, width }: Features, scale = 1 - dropout) {
    const length = (this.length = hashes.length / width);
    const sums = new Float64Array((3 * tags + 1) * length);
    const part = (index: number) => sums.subarray(index * tags * length, (index + 1) * tags * length);
    const [odds, forward, backward, scales] = [part(0), part(1), part(2), part(3)];
    [this.odds, this.forward, this.backward, this.scales] = [odds, forward, backward, scales];
    const { transitions } = this;
    for (let at = 0; at < tags * tags; at++) {
      transitions[at] = follows(Math.floor(at / tags), at % tags) ? exp(weights[at]) : 0;
    }
    for (let token = 0, at = 0; token < length; token++, at += tags) {
      // The five sums are spelt out, since this loop is most of the time that tagging takes.
      let [a, b, c, d, e] = [0, 0, 0, 0, 0];
      for (let feature = token * width, end = feature + width; feature < end; feature++) {
        if (hashes[feature] === 0) continue;
        const row = rowOf(hashes[feature]);
        a += weights[row];
        b += weights[row + 1];
        c += weights[row + 2];
        d += weights[row + 3];
        e += weights[row + 4];
      }
      odds[at] = 1;
      odds[at + 1] = exp(scale * (b - a));
      odds[at + 2] = exp(scale * (c - a));
      odds[at + 3] = exp(scale * (d - a));
      odds[at + 4] = exp(scale * (e - a));
      if (token === length - 1) odds[at + opening] = odds[at + middle] = 0;
      for (let tag = 0; tag < tags; tag++)
        scales[token] += forward[at + tag] = this.arrival(token, tag) * odds[at + tag];
      for (let tag = 0; tag < tags; tag++) forward[at + tag] /= scales[token];
    }
    backward.fill(1, (length - 1) * tags);
    for (let token = length - 2; token >= 0; token--) {
      const after = (token + 1) * tags;
      for (let next = 0; next < tags; next++) {
        const share = (odds[after + next] * backward[after + next]) / scales[token + 1];
        for (let tag = 0; tag < tags; tag++)
          backward[token * tags + tag] += transitions[tag * tags + next] * share;
      }
    }
  }

  probability(token: number, tag: number): number {
    return this.forward[token * tags + tag] * this.backward[token * tags + tag];
  }

  /** Of a pair of tags at a token and the one before it. */
  pairProbability(token: number, previous: number, tag: number): number {
    const before = this.forward[(token - 1) * tags + previous];
    return before * this.step(token, previous, tag) * this.backward[token * tags + tag];
  }

  /** Of exactly these tokens being one mention. */
  spanProbability(first: number, last: number): number {
    if (last === first + 1) return this.probability(first, only);
    let probability = this.forward[first * tags + opening];
    for (let token = first + 1; token < last; token++) {
      probability *= this.step(
        token,
        token === first + 1 ? opening : middle,
        token === last - 1 ? closing : middle,
      );
    }
    return probability * this.backward[(last - 1) * tags + closing];
  }

  private arrival(token: number, tag: number): number {
    if (token === 0) return Number(follows(outside, tag));
    let sum = 0;
    for (let previous = 0; previous < tags; previous++) {
      sum += this.forward[(token - 1) * tags + previous] * this.transitions[previous * tags + tag];
    }
    return sum;
  }

  private step(token: number, previous: number, tag: number): number {
    return (this.transitions[previous * tags + tag] * this.odds[token * tags + tag]) / this.scales[token];
  }
}

/** The weights under which the tags are likeliest, by AdaGrad. */
export async function trainCrf(
  sentences: Tagged[],
  random: Random,
  onProgress: (done: number, total: number) => Promise<void>,
): Promise<Float32Array> {
  const weights = new Float32Array((tags + rows) * tags);
  const optimiser = new AdaGrad(weights, learningRate, 0.1);
  let done = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const { hashes: all, width, tags: right } of random.shuffle(sentences)) {
      const hashes = all.map((hash) => (random.float() < dropout ? 0 : hash));
      const lattice = new Lattice(weights, { hashes, width }, 1);
      for (let token = 0; token < lattice.length; token++) {
        for (let tag = 0; tag < tags; tag++) {
          const slope = lattice.probability(token, tag) - Number(right[token] === tag);
          if (Math.abs(slope) < 1e-3) continue;
          for (let feature = token * width; feature < (token + 1) * width; feature++) {
            if (hashes[feature] !== 0) optimiser.descend(rowOf(hashes[feature]) + tag, slope);
          }
          for (let previous = 0; token > 0 && previous < tags; previous++) {
            const isRight = right[token - 1] === previous && right[token] === tag;
            optimiser.descend(
              previous * tags + tag,
              lattice.pairProbability(token, previous, tag) - Number(isRight),
            );
          }
        }
      }
      if (++done % 256 === 0) await onProgress(done, epochs * sentences.length);
    }
  }
  return weights;
}
