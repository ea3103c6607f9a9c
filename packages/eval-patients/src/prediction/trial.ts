import type { Services } from '@medvec/sdk';
import { Design, formatCount, once, type Features } from '@medvec/sdk/unstable';
import { placementsOf } from '../resampling.js';
import { smallerClass, type Rows } from './cohort-rows.js';
import { fewestOfClass } from './cohort.js';
import { fitTuned } from './tuning.js';

/** A small training set is drawn several times, since its score turns on the draw. */
const most = { draws: 5, drawnRows: 10_000 };

/** Disjoint training sets of one size. */
export interface Size {
  /** Ends the names of its metrics. */
  suffix: string;
  draws: Uint32Array[];
}

/** What one model makes of the held-out rows. */
export interface Fitted {
  /** Their log odds, when it is fitted on all the labels. */
  margins: Float64Array;
  /** For each size, their placements, as a mean over its draws. */
  placements: Float64Array[];
  /** For each size and draw, the penalty that was chosen. */
  penalties: number[][];
}

/** Fits any features, beside the covariates, on one cohort. */
export class Trial {
  /** All the labels first. */
  readonly sizes: Size[];
  /** Of each held-out row. */
  readonly isCase: Uint8Array;

  constructor(
    private readonly rows: Rows,
    private readonly covariates: Features | undefined,
    sizes: number[],
    private readonly services: Pick<Services, 'log' | 'progress' | 'signal'>,
  ) {
    this.sizes = sizesFor(rows, sizes, services);
    this.isCase = Uint8Array.from(rows.heldOut, (row) => rows.outcomes[row]);
  }

  readonly covariatesAlone = once(
    async () => this.covariates && this.fitDesign('covariates', [this.covariates]),
  );

  /** The covariates keep the penalty that suits them alone: one that holds back a thousand codes would mute age. */
  async fit(name: string, features: Features[]): Promise<Fitted> {
    const alone = await this.covariatesAlone();
    return this.fitDesign(name, alone ? [this.covariates!, ...features] : features, alone?.penalties);
  }

  private async fitDesign(name: string, parts: Features[], settled?: number[][]): Promise<Fitted> {
    const { outcomes, owners, heldOut } = this.rows;
    const { signal, progress } = this.services;
    const fitted: Fitted = { margins: new Float64Array(), placements: [], penalties: [] };
    for (const [size, { draws }] of this.sizes.entries()) {
      progress(`fitting ${name}`, size, this.sizes.length);
      const mean = (fitted.placements[size] = new Float64Array(heldOut.length));
      fitted.penalties[size] = [];
      for (const [draw, rows] of draws.entries()) {
        const design = new Design(parts.map((part) => part.narrowedTo?.(rows) ?? part));
        const first = settled?.[size][draw];
        const { weights, penalty } = await fitTuned({ design, outcomes, rows }, { owners, signal, first });
        const margins = await design.times(heldOut, weights);
        placementsOf(margins, this.isCase).forEach((own, row) => (mean[row] += own / draws.length));
        fitted.penalties[size][draw] = penalty;
        if (size === 0) fitted.margins = margins;
      }
    }
    return fitted;
  }
}

function sizesFor({ training, outcomes }: Rows, wanted: number[], { log }: Pick<Services, 'log'>): Size[] {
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
