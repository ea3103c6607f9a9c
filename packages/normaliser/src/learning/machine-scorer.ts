import { log, rowsOf, voteLanes } from '@medvec/kernels';
import type { Services } from '../services.js';
import type { Scorer } from './calibrated-normaliser.js';
import type { Prior } from './calibration.js';
import { openPoll, type Compare, type KernelMachine, type Links } from './kernel-machine.js';
import { highest, type Shortlist } from './shortlist.js';

const thinnest = 0.001;

/** For the evidence of `machineScorer`, in its order. */
export function machinePrior(usual: { score: number; nearest: number; none: number }): Prior {
  return [
    { usual: usual.score, leeway: 2 },
    { usual: usual.nearest, leeway: 2 },
    { usual: 1.5, leeway: 1 },
    { usual: 0, leeway: 0.3 },
    { usual: 0, leeway: 0.2 },
    { usual: usual.none, leeway: 2 },
  ];
}

/**
 * The evidence for a concept: its sum of votes, the cosine of its nearest text, that of its nearest name, how
 * thickly its examples lie about the phrase, and how common it is. One without examples has no votes, so a large
 * terminology costs no training: its nearest name stands in for them, and it counts as averagely common.
 */
export function machineScorer(machine: KernelMachine, compare: Compare, services: Services): Scorer {
  const poll = openPoll(machine, machine.texts.length, compare, services);
  const { taught, names, examples, frequencies } = machine;
  const [scores, nearest, nearestName, density, promise] = Array.from(
    { length: 5 },
    () => new Float32Array(machine.concepts),
  );

  function shortlistAt(lane: number): Shortlist {
    const cosines = rowsOf(poll.cosines, lane, lane + 1).data;
    raiseToNearest(nearestName.fill(0), names, cosines);
    nearest.set(nearestName);
    raiseToNearest(nearest, examples, cosines);
    density.fill(0);
    for (let link = 0; link < examples.texts.length; link++) {
      density[examples.concepts[link]] += examples.counts[link] * cube(cosines[examples.texts[link]]);
    }
    for (let concept = 0; concept < scores.length; concept++) {
      scores[concept] = concept < taught ? poll.sums[concept * voteLanes + lane] : cube(nearest[concept]);
      promise[concept] = scores[concept] + nearest[concept];
    }

    const concepts = highest(promise);
    const evidence: number[] = [];
    for (const concept of concepts) {
      const thickness = log(thinnest + Math.max(density[concept], cube(nearestName[concept])));
      evidence.push(
        scores[concept],
        nearest[concept],
        nearestName[concept],
        thickness,
        frequencies.at(concept) ?? 0,
      );
    }
    return { concepts, evidence };
  }

  return async (queries) => {
    const shortlists: Shortlist[] = [];
    for (let start = 0; start < queries.length; start += voteLanes) {
      const batch = queries.slice(start, start + voteLanes);
      await poll.count(batch);
      shortlists.push(...batch.map((_, lane) => shortlistAt(lane)));
    }
    return shortlists;
  };
}

function cube(value: number): number {
  return value * value * value;
}

function raiseToNearest(nearest: Float32Array, { texts, concepts }: Links, cosines: Float32Array): void {
  for (let link = 0; link < texts.length; link++) {
    const cosine = cosines[texts[link]];
    if (cosine > nearest[concepts[link]]) nearest[concepts[link]] = cosine;
  }
}
