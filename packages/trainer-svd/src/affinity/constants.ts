/** Chosen on the tuning half of the groups and drugs in bench/benchmarks/quality.ts. */
export const constants = {
  /** A pair with this G² keeps half of its count. */
  halfWeight: 3,
  /** Below 2 ln(concepts): the G² beyond which a pair adds to its concepts' evidence, and the least that places one. */
  strongBelowLuckiest: 6,
  enoughBelowLuckiest: 9,
  /** A concept's reliability is (excess + leastExcess) / (excess + leastExcess + doubt). */
  leastExcess: 1.2,
  doubt: 3.5,
  specificityExponent: 0.4,
  /** The smoothing within a system, beside that across systems, for a concept of 100 patients. */
  withinWeight: 0.22,
  /** It falls by this power of the patients, counted from this many. */
  rarityExponent: 0.4,
  fewestPatients: 5,
};
