import type { Measurement } from '@medvec/sdk';
import { Resampling } from '../resampling.js';
import { calibrationOf } from './calibration.js';
import { casesAmong } from './cohort-rows.js';
import { withoutHistory, type Cohort } from './cohort.js';
import type { Fitted, Trial } from './trial.js';

const fewestToJudge = 10;

const baselineMeanings: Record<string, string> = {
  'one-hot': '`one-hot` fits the codes themselves',
  groups: '`groups` fits their groups',
  covariates: '`covariates` fits only the covariates, which every model has',
};

/** The scores of a cohort's models. */
export class Scoring {
  private readonly owners: Uint32Array;
  private readonly resampling: Resampling;
  private readonly totals: Record<string, number>;

  constructor(
    private readonly cohort: Cohort,
    private readonly trial: Trial,
    private readonly baselines: Record<string, Fitted>,
  ) {
    const { heldOut, owners, outcomes, lacksHistories } = cohort;
    this.owners = heldOut.map((row) => owners[row]);
    this.resampling = new Resampling(this.owners);
    const cases = casesAmong(outcomes, heldOut);
    this.totals = {
      cases,
      controls: heldOut.length - cases,
      ...(lacksHistories && { 'rows with no earlier event': withoutHistory(cohort, heldOut) }),
    };
  }

  async ofVectors(vectors: Fitted, both: Fitted): Promise<Measurement[]> {
    const [auc, ...others] = this.trial.sizes.flatMap((_, size) => [
      this.auc('auc', vectors, size),
      this.gain('gain', vectors, size),
      this.auc('auc-both', both, size),
      this.gain('gain-both', both, size),
      ...(size === 0 ? [this.auprc(vectors)] : []),
    ]);
    const calibration = await calibrationOf(vectors.margins, this.trial.isCase, this.owners);
    return [
      { ...auc, task: 'predicting the outcome', attrition: this.cohort.attrition, calibration },
      ...others,
    ];
  }

  ofBaselines(): Record<string, Measurement[]> {
    const measure = (fitted: Fitted) => [
      ...this.trial.sizes.flatMap((_, size) => [
        this.auc('auc', fitted, size),
        this.auc('auc-both', fitted, size),
      ]),
      this.auprc(fitted),
    ];
    return Object.fromEntries(
      Object.entries(this.baselines).map(([name, fitted]) => [name, measure(fitted)]),
    );
  }

  private auc(name: 'auc' | 'auc-both', { placements }: Fitted, size: number): Measurement {
    const baselines = Object.keys(this.baselines).map((baseline) => baselineMeanings[baseline]);
    const meaning =
      name === 'auc'
        ? `The chance that a model of pooled vectors ranks a held-out case above a control: 0.5 is a guess, and 1 is perfect; ${baselines.join('; ')}.`
        : 'The AUC of one model of the vectors and the one-hot codes together.';
    return this.describe(this.resampling.auc(name, placements[size], this.trial.isCase), size, meaning);
  }

  private gain(name: 'gain' | 'gain-both', { placements }: Fitted, size: number): Measurement {
    const [rival, best] = Object.entries(this.baselines)
      .map(([baseline, fitted]) => [baseline, fitted, this.auc('auc', fitted, size).value] as const)
      .reduce((best, one) => (one[2] > best[2] ? one : best));
    const whose = name === 'gain' ? "the vectors' AUC" : 'the AUC of vectors and one-hot codes together';
    const gain = this.resampling.gain(name, [placements[size], best.placements[size]], this.trial.isCase);
    return this.describe(
      { ...gain, leadOf: name.replace('gain', 'auc') + this.trial.sizes[size].suffix },
      size,
      `How much higher ${whose} is than that of the best baseline, \`${rival}\`, on the same patients. If its interval includes 0, the vectors have not been shown to help.`,
    );
  }

  private auprc({ margins }: Fitted): Measurement {
    return this.describe(
      this.resampling.averagePrecision('auprc', margins, this.trial.isCase),
      0,
      'The area under the precision-recall curve, as average precision: a guess gets the share of rows that are cases, and 1 is perfect.',
    );
  }

  private describe(measured: Measurement, size: number, meaning: string): Measurement {
    const { suffix, draws } = this.trial.sizes[size];
    const { cases, controls } = this.totals;
    return {
      ...measured,
      metric: measured.metric + suffix,
      meaning,
      covered: { ...measured.covered, ...this.totals, labels: draws[0].length },
      tooSmall: measured.tooSmall || Math.min(cases, controls) < fewestToJudge,
    };
  }
}
