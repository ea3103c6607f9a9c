/** Gradient descent in which each weight's step shrinks with the root of its summed squared slopes. */
export class AdaGrad {
  private readonly squares: Float32Array;

  /** @param initialSquares Keeps the first steps from all being as long as `rate`. */
  constructor(
    private readonly weights: Float32Array,
    private readonly rate: number,
    initialSquares: number,
  ) {
    this.squares = new Float32Array(weights.length).fill(initialSquares);
  }

  /** Moves one weight, for a sparse gradient. */
  descend(at: number, slope: number): void {
    this.squares[at] += slope * slope;
    this.weights[at] -= (this.rate * slope) / Math.sqrt(this.squares[at]);
  }

  step(gradient: Float32Array): void {
    for (let at = 0; at < gradient.length; at++) this.descend(at, gradient[at]);
  }
}
