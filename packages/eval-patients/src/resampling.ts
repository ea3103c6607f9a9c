import type { Measurement } from '@medvec/sdk';
import { countBelow } from '@medvec/sdk/unstable';

/** Patients come in the order of a hash, so a cluster is a random set of them. More would only cost time. */
const mostClusters = 1_000;
const fewestToJudge = 30;

type Statistic = (clusters: Uint32Array) => number;

/** Scores over rows, with intervals that resample patients: a patient's rows are alike, and go together. */
export class Resampling {
  private readonly clusterOf: Uint32Array;
  private readonly clusters: number;
  readonly patients: number;

  /** @param owners The patient of each row. */
  constructor(owners: ArrayLike<number>) {
    const ordinals = new Map<number, number>();
    this.clusterOf = Uint32Array.from(owners, (owner) => {
      if (!ordinals.has(owner)) ordinals.set(owner, ordinals.size);
      return ordinals.get(owner)! % mostClusters;
    });
    this.patients = ordinals.size;
    this.clusters = Math.min(ordinals.size, mostClusters);
  }

  mean(metric: string, values: ArrayLike<number>): Measurement {
    return this.measure(
      metric,
      this.meanOf(values, () => true),
    );
  }

  /** The AUC, from the rows' `placements`. It is resampled to first order, as in DeLong's variance. */
  auc(metric: string, placements: ArrayLike<number>, isCase: ArrayLike<number>): Measurement {
    const statistic = this.aucOf(placements, isCase);
    return this.measure(metric, (clusters) => Math.min(1, Math.max(0, statistic(clusters))));
  }

  /** One AUC less another on the same rows. */
  gain(metric: string, [a, b]: Float64Array[], isCase: ArrayLike<number>): Measurement {
    const differences = a.map((placement, row) => placement - b[row]);
    return this.measure(metric, this.aucOf(differences, isCase));
  }

  /** The area under the precision-recall curve, in steps. Tied rows are taken together. */
  averagePrecision(metric: string, scores: Float64Array, isCase: ArrayLike<number>): Measurement {
    const order = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
    const clusterAt = Uint32Array.from(order, (row) => this.clusterOf[row]);
    // Precision is read only where a run of tied rows that holds a case ends.
    const steps: { end: number; cases: number[] }[] = [];
    let cases: number[] = [];
    order.forEach((row, place) => {
      if (isCase[row]) cases.push(clusterAt[place]);
      if (cases.length === 0 || scores[order[place + 1]] === scores[row]) return;
      steps.push({ end: place + 1, cases });
      cases = [];
    });
    return this.measure(metric, (clusters) => {
      const drawn = new Uint32Array(this.clusters);
      for (const cluster of clusters) drawn[cluster]++;
      let [place, rows, found, area] = [0, 0, 0, 0];
      for (const { end, cases } of steps) {
        for (; place < end; place++) rows += drawn[clusterAt[place]];
        const before = found;
        for (const cluster of cases) found += drawn[cluster];
        if (found > before) area += ((found - before) * found) / rows;
      }
      return area / found;
    });
  }

  private aucOf(placements: ArrayLike<number>, isCase: ArrayLike<number>): Statistic {
    const ofCases = this.meanOf(placements, (row) => isCase[row] === 1);
    const ofControls = this.meanOf(placements, (row) => isCase[row] === 0);
    const auc = ofControls(this.all());
    return (clusters) => ofCases(clusters) + (ofControls(clusters) - auc);
  }

  private meanOf(values: ArrayLike<number>, counts: (row: number) => boolean): Statistic {
    const [sums, sizes] = [new Float64Array(this.clusters), new Float64Array(this.clusters)];
    this.clusterOf.forEach((cluster, row) => {
      if (!counts(row)) return;
      sums[cluster] += values[row];
      sizes[cluster]++;
    });
    return (clusters) => {
      let [sum, size] = [0, 0];
      for (let at = 0; at < clusters.length; at++) {
        sum += sums[clusters[at]];
        size += sizes[clusters[at]];
      }
      return sum / size;
    };
  }

  private measure(metric: string, statistic: Statistic): Measurement {
    const { clusters, patients } = this;
    return {
      metric,
      value: statistic(this.all()),
      n: this.clusterOf.length,
      clusters,
      statistic,
      covered: { patients },
      tooSmall: patients < fewestToJudge,
    };
  }

  private all(): Uint32Array {
    return new Uint32Array(this.clusters).map((_, cluster) => cluster);
  }
}

/** For each row, the share of the other class that it is rightly ordered against. Either class's mean is the AUC. */
export function placementsOf(scores: ArrayLike<number>, isCase: ArrayLike<number>): Float64Array {
  const placements = new Float64Array(scores.length);
  const ofClass: number[][] = [[], []];
  for (let row = 0; row < scores.length; row++) ofClass[isCase[row]].push(scores[row]);
  const [controls, cases] = ofClass.map((own) => new Float64Array(own).sort());
  for (let row = 0; row < scores.length; row++)
    placements[row] = isCase[row] ? shareBelow(controls, scores[row]) : 1 - shareBelow(cases, scores[row]);
  return placements;
}

/** A tie counts as a half. */
export function shareBelow(sorted: Float64Array, value: number): number {
  return countBelow(sorted, value) / sorted.length;
}
