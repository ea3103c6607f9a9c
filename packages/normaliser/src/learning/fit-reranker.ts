import type { Random } from '@medvec/sdk';
import { log } from '@medvec/sdk/kernels';
import { minimise } from '@medvec/sdk/unstable';
import { leadingCandidates, probabilitiesOf, type Reranker } from './reranker.js';
import type { Shortlist } from './shortlist.js';

/** For each linear weight of a reranker: the mean and standard deviation of its normal prior. */
export type Prior = readonly { mean: number; deviation: number }[];

export interface HeldOutCase {
  shortlist: Shortlist;
  concept: number;
}

interface Host {
  random: (purpose: string) => Random;
  pause(): Promise<void>;
}

const network = { units: 10, fewestCases: 500, steps: 400, batch: 96, rate: 0.02, penalty: 3 };
/** The linear weights that the network starts from need no more cases than this. */
const casesToStart = 600;
/** Errors smaller than this move no weight, and most candidates have one. */
const negligible = 1e-4;

/** The linear weights under which the held-out answers are likeliest, drawn towards the prior. */
export async function fitLinear(cases: readonly HeldOutCase[], prior: Prior, host: Host): Promise<Reranker> {
  const at = (point: Float64Array): Reranker => ({
    linear: prior.map(({ mean, deviation }, kind) => mean + deviation * point[kind]),
    hidden: [],
  });
  const objective = async (point: Float64Array, gradient: Float64Array) => {
    const [reranker, slopes] = [at(point), zeros(at(point))];
    let loss = point.reduce((sum, value) => sum + (value * value) / 2, 0);
    for (const heldOut of cases) loss += backpropagate(heldOut, reranker, slopes);
    prior.forEach(({ deviation }, kind) => (gradient[kind] = point[kind] + deviation * slopes.linear[kind]));
    await host.pause();
    return loss;
  };
  return at(await minimise(objective, new Float64Array(prior.length), 40));
}

/** Where there are cases enough, adds the hidden layer, and trains all the weights together by Adam. */
export async function fitNetwork(cases: readonly HeldOutCase[], prior: Prior, host: Host): Promise<Reranker> {
  if (cases.length < network.fewestCases) return fitLinear(cases, prior, host);
  const random = host.random('reranker');
  const order = random.shuffle([...cases]);
  const { linear } = await fitLinear(order.slice(0, casesToStart), prior, host);
  const kinds = linear.length - 1;
  const { means, scales } = momentsOf(order.slice(0, casesToStart), kinds);

  // The units learn on standardised evidence. Their weights are folded back for each step, and for good.
  const draw = (_: unknown, at: number) => (at < kinds ? 0.9 * (random.float() - 0.5) : 0);
  const weights = {
    linear,
    hidden: Array.from({ length: network.units }, () => Array.from({ length: kinds + 2 }, draw)),
  };
  const folded = (): Reranker => ({
    linear,
    hidden: weights.hidden.map((unit) => [
      ...scales.map((scale, kind) => unit[kind] * scale),
      scales.reduce((bias, scale, kind) => bias - unit[kind] * scale * means[kind], unit[kinds]),
      unit[kinds + 1],
    ]),
  });
  const step = adam(rowsOf(weights));
  for (let done = 0, next = 0; done < network.steps; done++) {
    const [reranker, slopes] = [folded(), zeros(weights)];
    for (let row = 0; row < network.batch; row++)
      backpropagate(order[next++ % order.length], reranker, slopes);
    const share = network.batch / order.length;
    prior.forEach(
      ({ mean, deviation }, kind) =>
        (slopes.linear[kind] += (share * (linear[kind] - mean)) / (deviation * deviation)),
    );
    slopes.hidden.forEach((unit, index) => {
      scales.forEach((scale, kind) => (unit[kind] = scale * (unit[kind] - means[kind] * unit[kinds])));
      weights.hidden[index].forEach((weight, at) => (unit[at] += share * network.penalty * weight));
    });
    step(rowsOf(slopes), network.rate * (1 - done / network.steps));
    await host.pause();
  }
  return folded();
}

const activations = new Float64Array(leadingCandidates * network.units);

/** Gives the cross-entropy of one case, and adds its gradient to `slopes`. */
export function backpropagate(
  { shortlist, concept }: HeldOutCase,
  reranker: Reranker,
  slopes: Reranker,
): number {
  const { concepts, evidence } = shortlist;
  const { hidden } = reranker;
  const kinds = reranker.linear.length - 1;
  const errors = probabilitiesOf(shortlist, reranker, activations);
  const right = concepts.includes(concept) ? concepts.indexOf(concept) : concepts.length;
  const loss = -log(errors[right]);
  errors[right] -= 1;
  for (let place = 0, at = 0; place < concepts.length; place++, at += kinds) {
    const error = errors[place];
    if (hidden.length > 0 && Math.abs(error) < negligible) continue;
    for (let kind = 0; kind < kinds; kind++) slopes.linear[kind] += error * evidence[at + kind];
    for (let unit = 0; unit < hidden.length && place < leadingCandidates; unit++) {
      const activation = activations[place * hidden.length + unit];
      if (activation <= 0) continue;
      const own = slopes.hidden[unit];
      const slope = error * hidden[unit][kinds + 1];
      for (let kind = 0; kind < kinds; kind++) own[kind] += slope * evidence[at + kind];
      own[kinds] += slope;
      own[kinds + 1] += error * activation;
    }
  }
  slopes.linear[kinds] += errors[concepts.length];
  return loss;
}

/** The mean of each kind of evidence over the leading candidates, and the inverse of its spread. */
function momentsOf(cases: HeldOutCase[], kinds: number) {
  const columns = Array.from({ length: kinds }, (_, kind) =>
    cases.flatMap(({ shortlist: { concepts, evidence } }) =>
      concepts.slice(0, leadingCandidates).map((_, place) => evidence[place * kinds + kind]),
    ),
  );
  const meanOf = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
  const means = columns.map(meanOf);
  const scales = columns.map(
    (values, kind) =>
      1 / (0.1 + Math.sqrt(meanOf(values.map((value) => (value - means[kind]) * (value - means[kind]))))),
  );
  return { means, scales };
}

/** Gives the function that moves the weights one step against a gradient of the same shape. */
function adam(weights: number[][]) {
  const [velocities, squares] = [0, 1].map(() => weights.map((row) => row.map(() => 0)));
  let unseen = 1;
  return (slopes: number[][], rate: number) => {
    unseen *= 0.99;
    slopes.forEach((row, index) =>
      row.forEach((slope, at) => {
        const velocity = (velocities[index][at] += 0.1 * (slope - velocities[index][at]));
        const square = (squares[index][at] += 0.01 * (slope * slope - squares[index][at]));
        weights[index][at] -= (rate * velocity) / (Math.sqrt(square / (1 - unseen)) + 1e-4);
      }),
    );
  };
}

function rowsOf({ linear, hidden }: Reranker): number[][] {
  return [linear, ...hidden];
}

function zeros({ linear, hidden }: Reranker): Reranker {
  return { linear: linear.map(() => 0), hidden: hidden.map((unit) => unit.map(() => 0)) };
}
