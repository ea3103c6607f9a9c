import { mostCoefficients, type DualCoefficients } from './kernel-machine.js';

/** The decision values of one phrase, in time that does not depend on the number of concepts. */
export class DecisionValues {
  readonly values: Float32Array;
  /** The first `count` are the concepts that have been added to. */
  readonly concepts: Uint32Array;
  count = 0;
  private readonly isListed: Uint8Array;

  constructor(
    concepts: number,
    private readonly coefficients: DualCoefficients,
  ) {
    this.values = new Float32Array(concepts);
    this.concepts = new Uint32Array(concepts + 1);
    this.isListed = new Uint8Array(concepts);
  }

  add(text: number, kernel: number): void {
    const { counts, classes, weights } = this.coefficients;
    if (text >= counts.length) return;
    const { values, concepts, isListed } = this;
    let { count } = this;
    for (let slot = text * mostCoefficients, end = slot + counts[text]; slot < end; slot++) {
      const concept = classes[slot];
      concepts[count] = concept;
      count += 1 - isListed[concept];
      isListed[concept] = 1;
      values[concept] += Math.fround(weights[slot] * kernel);
    }
    this.count = count;
  }

  list(concept: number): void {
    this.concepts[this.count] = concept;
    this.count += 1 - this.isListed[concept];
    this.isListed[concept] = 1;
  }

  clear(): void {
    for (let at = 0; at < this.count; at++)
      this.values[this.concepts[at]] = this.isListed[this.concepts[at]] = 0;
    this.count = 0;
  }
}
