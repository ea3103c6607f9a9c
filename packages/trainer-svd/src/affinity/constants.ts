/** Chosen on the tuning half of the groups and drugs in bench/benchmarks/quality.ts. */
export const constants = {
  /** A pair with this G² keeps half of its count. */
  halfWeight: 3,
  /** A pair adds to its concepts' evidence by as much as its G² exceeds ln(concepts) plus this. */
  strongOffset: 1.5,
  /** A concept with no pair whose G² exceeds 2 ln(concepts) plus this is not placed. */
  enoughOffset: -11,
  /** A concept's reliability is (excess + leastExcess) / (excess + leastExcess + doubt). */
  leastExcess: 1.2,
  doubt: 3.5,
  /** In larger bags than this, the excess is scaled down in proportion. */
  largeBagSize: 10,
  specificityExponent: 0.4,
  /** A system weighs in the smoothing as its share of a concept's counts to one of these powers. */
  acrossShareExponent: 0.7,
  withinShareExponent: 0.25,
  /** The smoothing within a system, beside that across systems, for a concept of 100 patients. */
  withinWeight: 0.27,
  /** It falls by this power of the patients, counted from this many. */
  rarityExponent: 0.4,
  fewestPatients: 15,
  /** It is for bags of the usual size, and grows as they shrink to the least. */
  usualBagSize: 4,
  leastBagSize: 1.75,
};
