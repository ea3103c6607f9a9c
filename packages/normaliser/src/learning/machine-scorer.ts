import { log } from '@medvec/sdk/kernels';
import { highest, mostCandidates, sumOf, type NearestRows } from '@medvec/sdk/unstable';
import type { Scorer } from './calibrated-normaliser.js';
import type { Prior } from './fit-reranker.js';
import { DecisionValues } from './decision-values.js';
import { groupPositions, kernelAt, type KernelMachine, type Links, type Search } from './kernel-machine.js';
import type { Shortlist } from './shortlist.js';

const densityFloor = 0.001;
const leastDensity = log(densityFloor);
/** Texts at this cosine are the same, but for rounding. */
const identical = 0.9995;
const ownKinds = 8;
const shortlistsPerArray = 64;

/** More kinds of evidence. It writes its numbers for the concept in place p from `offset + p · stride` on. */
export interface Evidence {
  kinds: number;
  write(query: string, shortlist: Candidates, offset: number, stride: number): void;
}

export interface Candidates extends Shortlist {
  evidence: Float32Array;
  /** By concept, its text that lies nearest to the query, or −1. */
  nearestTexts: Int32Array;
}

/** For the evidence of `machineScorer`, in its order. */
export function machinePrior(
  mean: { score: number; nearest: number; name: number; density: number; none: number },
  further: Prior = [],
): Prior {
  return [
    { mean: mean.score, deviation: 2 },
    { mean: mean.nearest, deviation: 2 },
    { mean: mean.name, deviation: 1 },
    { mean: mean.density, deviation: 0.3 },
    { mean: 0, deviation: 0.2 },
    ...[0, 0, 0].map((mean) => ({ mean, deviation: 1 })),
    ...further,
    { mean: mean.none, deviation: 2 },
  ];
}

/**
 * The evidence for a concept: its decision value, the cosine of its nearest text, that of its nearest name, the
 * density of its examples about the phrase, how common it is, whether it has examples, and whether and how often
 * this very phrase is one. A concept without examples has no decision value, so a large terminology costs no
 * training: its nearest name stands in, and it counts as averagely common.
 */
export function machineScorer(machine: KernelMachine, search: Search, further: Evidence[] = []): Scorer {
  const { concepts, kernel } = machine;
  const [examples, names] = [machine.examples, machine.names].map((links) =>
    byText(links, machine.texts.length),
  );
  const { frequencies, isTrained } = frequenciesOf(machine);
  const decision = new DecisionValues(concepts, machine.coefficients);
  const [nearest, nearestName, density, repeats, retrieval] = Array.from(
    { length: 5 },
    () => new Float32Array(concepts),
  );
  const nearestTexts = new Int32Array(concepts).fill(-1);
  const stride = ownKinds + sumOf(further.map(({ kinds }) => kinds));
  let unused = new Float32Array();
  const scoreOf = (concept: number) =>
    isTrained[concept] ? decision.values[concept] : cube(nearestName[concept]);

  function meet(concept: number, text: number, cosine: number): void {
    decision.list(concept);
    if (cosine <= nearest[concept]) return;
    nearest[concept] = cosine;
    nearestTexts[concept] = text;
  }

  function gather({ count, rows, cosines }: NearestRows): void {
    const round = Math.fround;
    for (let at = 0; at < count; at++) {
      const text = rows[at];
      const cosine = cosines[at];
      decision.add(text, kernelAt(kernel, cosine));
      for (let link = examples.starts[text]; link < examples.starts[text + 1]; link++) {
        const concept = examples.classes[link];
        meet(concept, text, cosine);
        density[concept] += round(round(cosine * cosine) * round(cosine * examples.counts[link]));
        if (cosine > identical) repeats[concept] += examples.counts[link];
      }
      for (let link = names.starts[text]; link < names.starts[text + 1]; link++) {
        const concept = names.classes[link];
        meet(concept, text, cosine);
        if (cosine > nearestName[concept]) nearestName[concept] = cosine;
      }
    }
  }

  function shortlistOf(query: string): Shortlist {
    const met = decision.concepts;
    for (let at = 0; at < decision.count; at++) retrieval[met[at]] = scoreOf(met[at]) + nearest[met[at]];
    const best = highest(retrieval, mostCandidates, met, decision.count);
    // Allocating costs more than filling, so several shortlists share one array.
    if (unused.length < best.length * stride)
      unused = new Float32Array(shortlistsPerArray * mostCandidates * stride);
    const evidence = unused.subarray(0, best.length * stride);
    unused = unused.subarray(evidence.length);
    let similarity = 0;
    for (let place = 0, to = 0; place < best.length; place++, to += stride) {
      const concept = best[place];
      evidence[to] = scoreOf(concept);
      evidence[to + 1] = nearest[concept];
      evidence[to + 2] = nearestName[concept];
      const near = Math.max(density[concept], cube(nearestName[concept]));
      evidence[to + 3] = near === 0 ? leastDensity : log(densityFloor + near);
      evidence[to + 4] = frequencies[concept];
      evidence[to + 5] = 1 - isTrained[concept];
      evidence[to + 6] = Math.min(1, repeats[concept]);
      evidence[to + 7] = repeats[concept] > 1 ? log(repeats[concept]) : 0;
      similarity = Math.max(similarity, nearest[concept]);
    }
    const shortlist = { concepts: best, evidence, similarity, nearestTexts };
    let offset = ownKinds;
    for (const more of further) {
      more.write(query, shortlist, offset, stride);
      offset += more.kinds;
    }
    for (let at = 0; at < decision.count; at++) {
      const concept = met[at];
      nearest[concept] = nearestName[concept] = density[concept] = repeats[concept] = 0;
      nearestTexts[concept] = -1;
    }
    decision.clear();
    return shortlist;
  }

  return async (queries) => {
    const shortlists: Shortlist[] = [];
    await search(queries, (neighbours, query) => {
      gather(neighbours);
      shortlists.push(shortlistOf(queries[query]));
    });
    return shortlists;
  };
}

function byText({ texts, classes, counts }: Links, size: number) {
  const { starts, positions } = groupPositions(texts, size);
  return {
    starts,
    classes: positions.map((link) => classes[link]),
    counts: positions.map((link) => counts[link]),
  };
}

/** The log of each trained concept's number of examples, less the mean of them all. */
function frequenciesOf({ examples, concepts }: KernelMachine) {
  const counts = new Float32Array(concepts);
  examples.classes.forEach((concept, link) => (counts[concept] += examples.counts[link]));
  const isTrained = Uint8Array.from(counts, Math.sign);
  const logs = counts.map((count) => count && log(1 + count));
  const mean = sumOf(logs) / sumOf(isTrained);
  return { isTrained, frequencies: logs.map((value) => value && value - mean) };
}

function cube(value: number): number {
  return value * value * value;
}
