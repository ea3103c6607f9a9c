import { kernelBatch, rowsOf, type DualCoefficients } from '@medvec/sdk/kernels';
import { tally } from '../lexical/words.js';
import type { Services } from '../services.js';
import { mostCoefficients, openBatch, type Compare, type KernelMachine } from './kernel-machine.js';

const sweeps = 6;
const ridge = 0.3;
/** A text gets a coefficient for another concept only if that scores more than this for it, which keeps them few. */
const tolerance = 0.05;
/** 256 MB, which serves up to 8,192 texts. */
const mostCosinesKept = 1 << 26;

/**
 * Kernel ridge regression on each concept's share of a text's labels, in which a wrong concept costs nothing
 * up to the tolerance. Solved in the dual, one text at a time.
 */
export async function fitCoefficients(
  { machine, labels }: { machine: KernelMachine; labels: number[][] },
  compare: Compare,
  services: Services,
): Promise<KernelMachine> {
  const { coefficients, cosines, sums, evaluate } = openBatch(
    machine,
    labels.length,
    remembering(compare),
    services,
  );
  const { linear, square, cube } = machine.likeness;

  /** Keeps the sums of a batch's later queries true while a text's coefficients change. */
  function addToSums(text: number, sign: number, firstLane: number): void {
    for (let lane = firstLane; lane < kernelBatch.size; lane++) {
      const cosine = Math.max(0, cosines.data[lane * cosines.stride + text]);
      const share = sign * cosine * (linear + cosine * (square + cosine * cube));
      for (let slot = text * mostCoefficients, end = slot + coefficients.counts[text]; slot < end; slot++) {
        sums[coefficients.classes[slot] * kernelBatch.size + lane] += share * coefficients.weights[slot];
      }
    }
  }

  const order = [...labels.keys()];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    services.random('sweep', sweep).shuffle(order);
    for (let start = 0; start < order.length; start += kernelBatch.size) {
      const batch = order.slice(start, start + kernelBatch.size);
      await evaluate(batch.map((text) => machine.texts[text]));
      batch.forEach((text, lane) => {
        addToSums(text, -1, lane);
        updateCoefficients(coefficients, text, labels[text], sums, lane);
        addToSums(text, 1, lane + 1);
      });
      services.progress(
        'Learning from the examples',
        sweep * order.length + start + batch.length,
        sweeps * order.length,
      );
    }
  }
  const { counts, classes, weights } = coefficients;
  return {
    ...machine,
    votes: { counts: counts.slice(), classes: classes.slice(), weights: weights.slice() },
  };
}

/** Keeps the first sweep's cosines for the later ones, if there is room for them all. */
function remembering(compare: Compare): Compare {
  const kept = new Map<string, Float32Array>();
  return async (queries, cosines) => {
    const row = (lane: number) => rowsOf(cosines, lane, lane + 1).data;
    if (queries.every((query) => kept.has(query)))
      return queries.forEach((query, lane) => row(lane).set(kept.get(query)!));
    await compare(queries, cosines);
    if (cosines.columns * cosines.columns <= mostCosinesKept)
      queries.forEach((query, lane) => kept.set(query, row(lane).slice()));
  };
}

/** Sets a text's coefficients to make up what the others, whose sums are given, get wrong about it. */
function updateCoefficients(
  coefficients: DualCoefficients,
  text: number,
  labels: number[],
  sums: Float32Array,
  lane: number,
): void {
  const classes = coefficients.classes.subarray(text * mostCoefficients);
  const weights = coefficients.weights.subarray(text * mostCoefficients);
  // A text that was given many times is fitted more closely.
  const damping = 1 + ridge / Math.sqrt(labels.length);
  let count = 0;

  /** Keeps the largest coefficients, in order. */
  function offer(concept: number, shortfall: number): void {
    const weight = shortfall / damping;
    if (count === mostCoefficients && Math.abs(weight) <= Math.abs(weights[count - 1])) return;
    let at = count < mostCoefficients ? count++ : count - 1;
    for (; at > 0 && Math.abs(weights[at - 1]) < Math.abs(weight); at--) {
      classes[at] = classes[at - 1];
      weights[at] = weights[at - 1];
    }
    classes[at] = concept;
    weights[at] = weight;
  }

  const own = tally(labels);
  for (const [concept, times] of own)
    offer(concept, times / labels.length - sums[concept * kernelBatch.size + lane]);
  for (let concept = 0, at = lane; at < sums.length; concept++, at += kernelBatch.size) {
    if (sums[at] > tolerance && !own.has(concept)) offer(concept, tolerance - sums[at]);
  }
  coefficients.counts[text] = count;
}
