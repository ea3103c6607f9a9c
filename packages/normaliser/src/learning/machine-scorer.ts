import { rowsOf, voteLanes } from '@medvec/kernels';
import type { Services } from '../services.js';
import type { Scorer } from './calibrated-normaliser.js';
import type { Prior } from './calibration.js';
import { openPoll, type Compare, type KernelMachine, type Links } from './kernel-machine.js';
import { highest, type Shortlist } from './shortlist.js';

/** For the evidence of `machineScorer`, in its order. */
export function machinePrior(usual: { score: number; nearest: number; none: number }): Prior {
  return [
    { usual: usual.score, leeway: 2 },
    { usual: usual.nearest, leeway: 2 },
    { usual: 1.5, leeway: 1 },
    { usual: 0, leeway: 0.2 },
    { usual: usual.none, leeway: 2 },
  ];
}

/**
 * The evidence for a concept is its sum of votes, the cosine of its nearest text, that of its nearest name, and
 * how common it is. One without examples has no votes, so a large terminology costs no training: the cube of
 * its nearest name's cosine stands in for them, and it counts as averagely common.
 */
export function machineScorer(machine: KernelMachine, compare: Compare, services: Services): Scorer {
  const poll = openPoll(machine, machine.texts.length, compare, services);
  const [nearest, nearestName, promise] = [0, 0, 0].map(() => new Float32Array(machine.concepts));

  function shortlistAt(lane: number): Shortlist {
    const cosines = rowsOf(poll.cosines, lane, lane + 1).data;
    raiseToNearest(nearestName.fill(0), machine.names, cosines);
    nearest.set(nearestName);
    raiseToNearest(nearest, machine.examples, cosines);
    const scoreOf = (concept: number) =>
      concept < machine.taught
        ? poll.sums[concept * voteLanes + lane]
        : nearest[concept] * nearest[concept] * nearest[concept];
    for (let concept = 0; concept < promise.length; concept++)
      promise[concept] = scoreOf(concept) + nearest[concept];

    const concepts = highest(promise);
    const evidence: number[] = [];
    for (const concept of concepts) {
      evidence.push(
        scoreOf(concept),
        nearest[concept],
        nearestName[concept],
        machine.frequencies.at(concept) ?? 0,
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

function raiseToNearest(nearest: Float32Array, { texts, concepts }: Links, cosines: Float32Array): void {
  for (let link = 0; link < texts.length; link++) {
    const cosine = cosines[texts[link]];
    if (cosine > nearest[concepts[link]]) nearest[concepts[link]] = cosine;
  }
}
