import { definePlugin, formatCount, once, servicesOf, type Measurement, type Services } from '@medvec/sdk';
import { placementsOf, Resampling } from '../resampling.js';
import { openSource } from '../sides.js';
import type { Cohort } from './cohort-rows.js';
import { fewestOfClass, readCohort, smallerClass } from './cohort.js';
import { Design } from './design.js';
import { pooledFeatures } from './features.js';
import { marginsOf } from './logistic.js';
import { checkOptions, PredictionOptions } from './options.js';
import { fitTuned } from './tuning.js';

/** A small training set is drawn several times, since its score turns on the draw. */
const most = { draws: 5, drawnRows: 10_000 };
const fewestToJudge = 10;

const meanings: Record<string, string> = {
  auc: 'The chance that a model of pooled vectors ranks a held-out case above a control: 0.5 is a guess, and 1 is perfect; `one-hot` fits the codes themselves.',
  gain: "The vectors' AUC less that of one-hot codes, on the same patients: the vectors are better if the interval is above 0.",
  'auc-both': 'The AUC of one model of the vectors and the one-hot codes together.',
  'gain-both': 'What the vectors add to the AUC of one-hot codes: they help if the interval is above 0.',
};

/** Disjoint training sets of one size. */
interface Size {
  /** Ends the names of its metrics. */
  suffix: string;
  draws: Uint32Array[];
}

export const prediction = definePlugin({
  kind: 'evaluator',
  name: 'prediction',
  description: "Whether pooled vectors predict held-out patients' outcomes better than one-hot codes do.",
  options: PredictionOptions,
  check: checkOptions,
  create(options, container) {
    const services = servicesOf(container);
    const source = once(() => openSource(services, options.source));
    const trial = once(async () => {
      const cohort = await readCohort(options, await source(), services);
      return new Trial(cohort, sizesFor(cohort, options.sizes, services), services);
    });
    return {
      async concepts() {
        await trial();
        return new Set((await (await source()).vocabulary()).keys);
      },
      async evaluate(embedding) {
        services.signal.throwIfAborted();
        const { cohort, sizes, place, measure, oneHot } = await trial();
        const dense = pooledFeatures(cohort, embedding, options);
        const vectors = await place('vectors', new Design({ dense }));
        const both = await place('vectors and codes', new Design({ dense, oneHot: cohort.codes }));
        const codes = await oneHot();
        return sizes.flatMap((size, at) => [
          measure('auc', size, vectors[at]),
          measure('gain', size, vectors[at], codes[at]),
          measure('auc-both', size, both[at]),
          measure('gain-both', size, both[at], codes[at]),
        ]);
      },
      async baselines() {
        const { sizes, measure, oneHot } = await trial();
        const codes = await oneHot();
        return {
          'one-hot': sizes.flatMap((size, at) =>
            ['auc', 'auc-both'].map((name) => measure(name, size, codes[at])),
          ),
          // Random vectors are a blurred copy of the one-hot codes.
          random: [],
        };
      },
    };
  },
});

function sizesFor({ training, outcomes }: Cohort, wanted: number[], { log }: Services): Size[] {
  const smaller = wanted.filter((size) => size < training.length).sort((a, b) => b - a);
  const sizes = [{ suffix: '', draws: [training] }];
  for (const size of smaller) {
    const count = Math.min(most.draws, Math.ceil(most.drawnRows / size), Math.floor(training.length / size));
    const draws = Array.from({ length: count }, (_, draw) =>
      training.subarray(draw * size, (draw + 1) * size),
    );
    const usable = draws.filter((rows) => smallerClass(outcomes, rows) >= fewestOfClass);
    if (usable.length > count / 2) sizes.push({ suffix: `@${size}`, draws: usable });
    else log.info(`Skipped ${formatCount(size)} labels, which hold too few of one class.`);
  }
  return sizes;
}

/** Fits and scores any features on one cohort. */
class Trial {
  private readonly isCase: Uint8Array;
  private readonly resampling: Resampling;

  constructor(
    readonly cohort: Cohort,
    readonly sizes: Size[],
    private readonly services: Services,
  ) {
    this.isCase = Uint8Array.from(cohort.heldOut, (row) => cohort.outcomes[row]);
    this.resampling = new Resampling(cohort.heldOut.map((row) => cohort.owners[row]));
  }

  readonly oneHot = once(() => this.place('codes', new Design({ oneHot: this.cohort.codes })));

  /** For each size, the held-out rows' placements, as a mean over its draws. */
  readonly place = async (name: string, design: Design): Promise<Float64Array[]> => {
    const { outcomes, owners, heldOut } = this.cohort;
    const { signal, progress } = this.services;
    const all: Float64Array[] = [];
    for (const { draws } of this.sizes) {
      progress(`fitting ${name}`, all.length, this.sizes.length);
      const mean = new Float64Array(heldOut.length);
      for (const rows of draws) {
        const weights = await fitTuned({ design, outcomes, rows }, owners, signal);
        const placements = placementsOf(marginsOf(design, heldOut, weights), this.isCase);
        placements.forEach((placement, row) => (mean[row] += placement / draws.length));
      }
      all.push(mean);
    }
    return all;
  };

  /** The AUC, or with a `rival` the gain over it. */
  readonly measure = (
    name: string,
    { suffix, draws }: Size,
    own: Float64Array,
    rival?: Float64Array,
  ): Measurement => {
    const { resampling, isCase, cohort } = this;
    const metric = name + suffix;
    const measured = rival
      ? resampling.gain(metric, [own, rival], isCase)
      : resampling.auc(metric, own, isCase);
    const cases = isCase.reduce((sum, outcome) => sum + outcome, 0);
    return {
      ...measured,
      meaning: meanings[name],
      task: metric === 'auc' ? 'predicting the outcome' : undefined,
      covered: { ...measured.covered, cases, labels: draws[0].length },
      tooSmall: measured.tooSmall || smallerClass(cohort.outcomes, cohort.heldOut) < fewestToJudge,
    };
  };
}
