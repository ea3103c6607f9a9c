import type { ModelServices } from '../services.js';
import { DecisionValues } from './decision-values.js';
import { kernelAt, mostCoefficients } from './kernel-machine.js';
import type { DualCoefficients, KernelMachine, Links, Search } from './kernel-machine.js';
import type { TextTable } from './text-table.js';
import type { TrainingSet } from './training-set.js';

const sweeps = 6;
const ridge = 0.3;
/** A text gets a coefficient for another concept only if that scores more than this for it, which keeps them few. */
const tolerance = 0.05;

type Shape = Pick<KernelMachine, 'kernel' | 'neighbours'>;

/**
 * Kernel ridge regression on each concept's share of a text's labels, in which a wrong concept costs nothing
 * up to the tolerance. Solved in the dual, one text at a time. Each text's neighbours are found once.
 * @returns The function that fits a machine on some of the examples.
 */
export async function machineTrainer(
  whole: TrainingSet,
  table: TextTable,
  shape: Shape,
  search: Search,
  services: ModelServices,
) {
  const { texts, supports } = table;
  const concepts = whole.concepts.length;
  const allNames = table.linksOf(whole.names);
  const graph = await kernelGraph(texts.slice(0, supports), shape, search, services);

  return async (training: TrainingSet): Promise<KernelMachine> => {
    const examples = table.linksOf(training.examples);
    const names = training.names === whole.names ? allNames : table.linksOf(training.names);
    const labels = labelsOf(examples, names);
    const coefficients = {
      counts: new Uint32Array(supports),
      classes: new Uint32Array(supports * mostCoefficients),
      weights: new Float32Array(supports * mostCoefficients),
    };
    const decision = new DecisionValues(concepts, coefficients);
    const order = [...labels.keys()];
    for (let sweep = 1; sweep <= sweeps; sweep++) {
      services.random('sweep', sweep).shuffle(order);
      await services.each(`Learning from the examples, pass ${sweep} of ${sweeps}`, order, (text) => {
        for (let at = graph.starts[text]; at < graph.starts[text + 1]; at++)
          decision.add(graph.texts[at], graph.kernels[at]);
        updateCoefficients(coefficients, text, labels.get(text)!, decision);
        decision.clear();
      });
    }
    return { ...shape, concepts, texts, coefficients, examples, names };
  };
}

/** For each support text, the other support texts among its neighbours, and their kernels with it. */
async function kernelGraph(
  supports: string[],
  { kernel, neighbours }: Shape,
  search: Search,
  services: ModelServices,
) {
  const starts = new Uint32Array(supports.length + 1);
  const texts = new Uint32Array(supports.length * neighbours);
  const kernels = new Float32Array(texts.length);
  let end = 0;
  await search(supports, ({ count, rows, cosines }, text) => {
    for (let at = 0; at < count; at++) {
      if (rows[at] === text || rows[at] >= supports.length) continue;
      texts[end] = rows[at];
      kernels[end++] = kernelAt(kernel, cosines[at]);
    }
    starts[text + 1] = end;
    if (text % 256 === 0) services.progress("Finding each example's neighbours", text, supports.length);
  });
  return { starts, texts, kernels };
}

/** How often each text was given for each concept. Only the names of concepts with examples are learnt from. */
function labelsOf(examples: Links, names: Links): Map<number, { concepts: number[]; counts: number[] }> {
  const labels = new Map<number, { concepts: number[]; counts: number[] }>();
  const trained = new Set(examples.classes);
  for (const { texts, classes, counts } of [examples, names]) {
    classes.forEach((concept, link) => {
      if (!trained.has(concept)) return;
      if (!labels.has(texts[link])) labels.set(texts[link], { concepts: [], counts: [] });
      const own = labels.get(texts[link])!;
      if (!own.concepts.includes(concept)) own.counts[own.concepts.push(concept) - 1] = 0;
      own.counts[own.concepts.indexOf(concept)] += counts[link];
    });
  }
  return labels;
}

/** Sets a text's coefficients to make up what the others, whose sums are given, get wrong about it. */
function updateCoefficients(
  { counts, classes, weights }: DualCoefficients,
  text: number,
  own: { concepts: number[]; counts: number[] },
  decision: DecisionValues,
): void {
  const first = text * mostCoefficients;
  const times = own.counts.reduce((sum, count) => sum + count);
  // A text that was given many times is fitted more closely.
  const damping = 1 + ridge / Math.sqrt(times);
  let count = 0;

  /** Keeps the largest coefficients, in order. */
  function offer(concept: number, shortfall: number): void {
    const weight = shortfall / damping;
    if (count === mostCoefficients && Math.abs(weight) <= Math.abs(weights[first + count - 1])) return;
    let at = first + (count < mostCoefficients ? count++ : count - 1);
    for (; at > first && Math.abs(weights[at - 1]) < Math.abs(weight); at--) {
      classes[at] = classes[at - 1];
      weights[at] = weights[at - 1];
    }
    classes[at] = concept;
    weights[at] = weight;
  }

  const { values } = decision;
  own.concepts.forEach((concept, at) => offer(concept, own.counts[at] / times - values[concept]));
  for (let at = 0; at < decision.count; at++) {
    const concept = decision.concepts[at];
    if (values[concept] > tolerance && !own.concepts.includes(concept))
      offer(concept, tolerance - values[concept]);
  }
  counts[text] = count;
}
