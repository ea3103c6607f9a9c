/** Chosen on the tuning half of the groups and drugs in bench/benchmarks/quality.ts. */
export const constants = {
  bookDimensions: 200,
  /** The squared lengths of a concept's features of each kind, where its ancestors have 1. */
  orderWeight: 0.25,
  nameWeight: 1.2,
  meaningWeight: 0.4,
  /** Categories whose numbers are this far apart are no longer near in the book. */
  orderWindow: 12,
  /** A word's weight is its inverse document frequency to this power. */
  rarityExponent: 1.5,
  /** A name starts with what it is of, and goes on to qualify it. The word at place i has 1 / (1 + this · i). */
  wordDecay: 0.2,
  stemLength: 6,
  /** The share of a word's squared weight that goes to its stem. */
  stemShare: 0.65,
  /** The lengths of a word's endings, and the weight of each beside the word's. */
  endingLengths: [4, 5, 6],
  endingWeight: 1.6,
  /** The weight of a family's mean name in that of each member, and how many of its terms are kept. */
  familyName: 1,
  familyTerms: 32,
  /** In the factorisation a concept weighs as its family's size to this power, or injuries would fill ICD-10's. */
  familyExponent: -0.12,
  singularValuePower: 0.5,
  /** Of a concept in a hierarchy, the share that the factors miss is raised to this power and given this weight. */
  remainderExponent: 3,
  remainderWeight: 0.1,
  /** The weight of the codes that a concept occurs with, for one in a hierarchy and for one in none. */
  contextOfPlaced: 0.3,
  contextOfUnplaced: 1.2,
  contextExponent: -0.3,
  /** The weight that a concept's own records have on top of their trust, and the weight of its family's. */
  ownWeight: 0.3,
  familyRecords: 0.6,
  ridgePenalty: 0.3,
  /** How much of the code book's share full trust takes away. */
  bookFade: 0.2,
};
