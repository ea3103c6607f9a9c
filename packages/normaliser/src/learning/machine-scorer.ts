import { kernelBatch, log, type Links } from '@medvec/sdk/kernels';
import type { Services } from '../services.js';
import type { Scorer } from './calibrated-normaliser.js';
import type { Prior } from './calibration.js';
import { openBatch, type Compare, type KernelMachine } from './kernel-machine.js';
import { highest, type Shortlist } from './shortlist.js';

const densityFloor = 0.001;
const ownKinds = 5;

/** For the evidence of `machineScorer`, in its order. */
export function machinePrior(
  mean: { score: number; nearest: number; none: number },
  further: Prior = [],
): Prior {
  return [
    { mean: mean.score, deviation: 2 },
    { mean: mean.nearest, deviation: 2 },
    { mean: 1.5, deviation: 1 },
    { mean: 0, deviation: 0.3 },
    { mean: 0, deviation: 0.2 },
    ...further,
    { mean: mean.none, deviation: 2 },
  ];
}

/**
 * The evidence for a concept: its decision value, the cosine of its nearest text, that of its nearest name, how
 * thickly its examples lie about the phrase, and how common it is. One without examples has no decision value, so a large
 * terminology costs no training: its nearest name stands in for it, and it counts as averagely common.
 * @param further More kinds of evidence, each with a number for every concept of a query's shortlist.
 */
export function machineScorer(
  machine: KernelMachine,
  compare: Compare,
  services: Services,
  further?: (query: string, concepts: number[]) => Float64Array[],
): Scorer {
  const { concepts, taught, frequencies } = machine;
  const links = machine.examples.texts.length + machine.names.texts.length;
  const expansion = openBatch(
    machine,
    machine.texts.length,
    compare,
    services,
    3 * links + 4 * concepts * kernelBatch.size,
  );
  const examples = proximityOf(expansion, machine.examples, concepts);
  const names = proximityOf(expansion, machine.names, concepts);
  const retrievalScores = new Float32Array(kernelBatch.size * concepts);

  function shortlistAt(query: string, lane: number): Shortlist {
    const best = highest(retrievalScores.subarray(lane * concepts, (lane + 1) * concepts));
    const more = further?.(query, best) ?? [];
    const evidence = new Float32Array(best.length * (ownKinds + more.length));
    for (let place = 0, to = 0; place < best.length; place++) {
      const concept = best[place];
      const at = concept * kernelBatch.size + lane;
      const nearestName = names.nearest[at];
      evidence[to++] = concept < taught ? expansion.sums[at] : cube(nearestName);
      evidence[to++] = Math.max(examples.nearest[at], nearestName);
      evidence[to++] = nearestName;
      evidence[to++] = log(densityFloor + Math.max(examples.density[at], cube(nearestName)));
      evidence[to++] = concept < taught ? frequencies[concept] : 0;
      for (let kind = 0; kind < more.length; kind++) evidence[to++] = more[kind][place];
    }
    const similarity = Math.max(...best.map((_, place) => evidence[place * (ownKinds + more.length) + 1]));
    return { concepts: best, evidence, similarity };
  }

  return async (queries) => {
    const shortlists: Shortlist[] = [];
    for (let start = 0; start < queries.length; start += kernelBatch.size) {
      const batch = queries.slice(start, start + kernelBatch.size);
      await expansion.evaluate(batch);
      examples.measure();
      names.measure();
      scoreForRetrieval(retrievalScores, expansion.sums, examples.nearest, names.nearest);
      shortlists.push(...batch.map(shortlistAt));
    }
    return shortlists;
  };
}

/** Measures how near each concept's texts lie to the batch's queries: a row a concept, and a column a query. */
function proximityOf({ workspace, cosines }: ReturnType<typeof openBatch>, links: Links, concepts: number) {
  const copy = {
    texts: workspace.uint32(links.texts),
    classes: workspace.uint32(links.classes),
    counts: workspace.uint32(links.counts),
  };
  const nearest = workspace.matrix(concepts, kernelBatch.size);
  const density = workspace.matrix(concepts, kernelBatch.size);
  return {
    nearest: nearest.data,
    density: density.data,
    measure: () => kernelBatch.measure(workspace, { nearest, density }, cosines, copy),
  };
}

/** A concept's decision value plus the cosine of its nearest text, by which it is shortlisted: a row a query. */
function scoreForRetrieval(
  retrievalScores: Float32Array,
  sums: Float32Array,
  examples: Float32Array,
  names: Float32Array,
): void {
  const concepts = names.length / kernelBatch.size;
  for (let concept = 0, at = 0; concept < concepts; concept++) {
    for (let to = concept; to < retrievalScores.length; to += concepts, at++)
      retrievalScores[to] =
        (at < sums.length ? sums[at] : cube(names[at])) + Math.max(examples[at], names[at]);
  }
}

function cube(value: number): number {
  return value * value * value;
}
