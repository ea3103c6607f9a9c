import { Gate, message, type Log } from '@medvec/sdk';
import { placementsOf } from '../resampling.js';
import type { Rows } from './cohort-rows.js';
import type { Covariate } from './covariates.js';

/** Records so seldom foretell an outcome this well that the outcome has more likely leaked into them. */
const tooGood = 0.98;

const mostNamed = 3;

const advice =
  'Check that it does not record the outcome, or follow from it. An earlier index date, or a `gap`, keeps such codes out.';

/** How well each code and covariate predicts the outcome alone, over all the rows. */
export class LoneFeatures {
  private readonly strongest: { auc: number; name: () => string }[];

  constructor(rows: Rows, covariates: Covariate[], minPatients = 0) {
    const gate = new Gate(Math.max(minPatients, new Gate().minPatients));
    const nameOf = (column: number) =>
      gate.passes(patientsWith(rows, column))
        ? rows.concepts[Math.floor(column / rows.windows)]
        : 'a code (too rare to be named)';
    this.strongest = [
      ...covariates.map(({ name, values }) => ({
        auc: covariateAuc(values, rows.outcomes),
        name: () => `the covariate "${name}"`,
      })),
      ...codeAucs(rows).map((auc, column) => ({ auc, name: () => nameOf(column) })),
    ]
      .sort((a, b) => b.auc - a.auc)
      .slice(0, mostNamed);
  }

  /** Warns of each feature that is too good alone. */
  warn(log: Log): void {
    for (const name of this.namesAbove(tooGood))
      log.warn(message`This is too good to trust: ${name} alone gives an AUC over ${tooGood}. ${advice}`);
  }

  /** An outcome may leak through several codes, of which none is too good alone. */
  warnOfModel(log: Log, auc: number): void {
    if (auc <= tooGood || this.strongest[0].auc > tooGood) return;
    const names = this.namesAbove(0).join(', then ');
    log.warn(
      message`An AUC over ${tooGood} is too good to trust. What tells most by itself is ${names}. ${advice}`,
    );
  }

  private namesAbove(least: number): string[] {
    return [...new Set(this.strongest.filter(({ auc }) => auc > least).map(({ name }) => name()))];
  }
}

/** Of a feature that is 0 or 1, in whichever direction is better. `holders` counts controls, then cases. */
function binaryAuc(holders: ArrayLike<number>, classes: number[]): number {
  return 0.5 + Math.abs(holders[1] / classes[1] - holders[0] / classes[0]) / 2;
}

function classesOf(outcomes: Uint8Array): number[] {
  const cases = outcomes.reduce((sum, outcome) => sum + outcome, 0);
  return [outcomes.length - cases, cases];
}

function codeAucs({ codes: { columns, starts, entries }, outcomes }: Rows): number[] {
  const holders = new Uint32Array(2 * columns);
  outcomes.forEach((outcome, row) => {
    for (let at = starts[row]; at < starts[row + 1]; at++) holders[2 * entries[at] + outcome]++;
  });
  const classes = classesOf(outcomes);
  return Array.from({ length: columns }, (_, column) => binaryAuc(holders.subarray(2 * column), classes));
}

/** The best of its numbers in order, with the other rows at either end, and of each category alone. */
function covariateAuc(values: Covariate['values'], outcomes: Uint8Array): number {
  const classes = classesOf(outcomes);
  const categories = new Map<string, number[]>();
  values.forEach((value, row) => {
    if (typeof value === 'number') return;
    if (!categories.has(value)) categories.set(value, [0, 0]);
    categories.get(value)![outcomes[row]]++;
  });
  const ends = categories.size === 0 ? [0] : values.some(Number.isFinite) ? [-Infinity, Infinity] : [];
  const ordered = ends.map((end) => {
    const numbers = values.map((value) => (typeof value === 'number' ? value : end));
    const auc =
      placementsOf(numbers, outcomes).reduce((sum, own, row) => sum + own * outcomes[row], 0) / classes[1];
    return Math.max(auc, 1 - auc);
  });
  const alone = Array.from(categories.values(), (holders) => binaryAuc(holders, classes));
  return [...ordered, ...alone].reduce((a, b) => Math.max(a, b));
}

function patientsWith({ codes: { starts, entries }, patients }: Rows, column: number): number {
  return new Set(patients.filter((_, row) => entries.subarray(starts[row], starts[row + 1]).includes(column)))
    .size;
}
