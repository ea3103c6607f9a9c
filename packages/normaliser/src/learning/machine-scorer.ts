import { log, measureLinks, voteLanes, type Links } from '@medvec/kernels';
import type { Services } from '../services.js';
import type { Scorer } from './calibrated-normaliser.js';
import type { Prior } from './calibration.js';
import { openPoll, type Compare, type KernelMachine } from './kernel-machine.js';
import { highest, type Shortlist } from './shortlist.js';

const thinnest = 0.001;
const ownKinds = 5;

/** For the evidence of `machineScorer`, in its order. */
export function machinePrior(
  usual: { score: number; nearest: number; none: number },
  further: Prior = [],
): Prior {
  return [
    { usual: usual.score, leeway: 2 },
    { usual: usual.nearest, leeway: 2 },
    { usual: 1.5, leeway: 1 },
    { usual: 0, leeway: 0.3 },
    { usual: 0, leeway: 0.2 },
    ...further,
    { usual: usual.none, leeway: 2 },
  ];
}

/**
 * The evidence for a concept: its sum of votes, the cosine of its nearest text, that of its nearest name, how
 * thickly its examples lie about the phrase, and how common it is. One without examples has no votes, so a large
 * terminology costs no training: its nearest name stands in for them, and it counts as averagely common.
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
  const poll = openPoll(
    machine,
    machine.texts.length,
    compare,
    services,
    3 * links + 4 * concepts * voteLanes,
  );
  const examples = gauge(poll, machine.examples, concepts);
  const names = gauge(poll, machine.names, concepts);
  const promises = new Float32Array(voteLanes * concepts);

  function shortlistAt(query: string, lane: number): Shortlist {
    const best = highest(promises.subarray(lane * concepts, (lane + 1) * concepts));
    const more = further?.(query, best) ?? [];
    const evidence = new Float32Array(best.length * (ownKinds + more.length));
    for (let place = 0, to = 0; place < best.length; place++) {
      const concept = best[place];
      const at = concept * voteLanes + lane;
      const nearestName = names.nearest[at];
      evidence[to++] = concept < taught ? poll.sums[at] : cube(nearestName);
      evidence[to++] = Math.max(examples.nearest[at], nearestName);
      evidence[to++] = nearestName;
      evidence[to++] = log(thinnest + Math.max(examples.density[at], cube(nearestName)));
      evidence[to++] = concept < taught ? frequencies[concept] : 0;
      for (let kind = 0; kind < more.length; kind++) evidence[to++] = more[kind][place];
    }
    return { concepts: best, evidence };
  }

  return async (queries) => {
    const shortlists: Shortlist[] = [];
    for (let start = 0; start < queries.length; start += voteLanes) {
      const batch = queries.slice(start, start + voteLanes);
      await poll.count(batch);
      examples.measure();
      names.measure();
      findPromises(promises, poll.sums, examples.nearest, names.nearest);
      shortlists.push(...batch.map(shortlistAt));
    }
    return shortlists;
  };
}

/** Measures how near each concept's texts lie to the poll's queries: a row a concept, and a column a query. */
function gauge({ workspace, cosines }: ReturnType<typeof openPoll>, links: Links, concepts: number) {
  const copy = {
    texts: workspace.uint32(links.texts),
    classes: workspace.uint32(links.classes),
    counts: workspace.uint32(links.counts),
  };
  const nearest = workspace.matrix(concepts, voteLanes);
  const density = workspace.matrix(concepts, voteLanes);
  return {
    nearest: nearest.data,
    density: density.data,
    measure: () => measureLinks(workspace, { nearest, density }, cosines, copy),
  };
}

/** A concept's votes plus the cosine of its nearest text, by which it is shortlisted: a row a query. */
function findPromises(
  promises: Float32Array,
  sums: Float32Array,
  examples: Float32Array,
  names: Float32Array,
): void {
  const concepts = names.length / voteLanes;
  for (let concept = 0, at = 0; concept < concepts; concept++) {
    for (let to = concept; to < promises.length; to += concepts, at++)
      promises[to] = (at < sums.length ? sums[at] : cube(names[at])) + Math.max(examples[at], names[at]);
  }
}

function cube(value: number): number {
  return value * value * value;
}
