/** What format 1 has, as far as the migration needs to know. */
interface Format1 {
  calibration: number[];
  state: { rules?: object; machine?: { likeness: object; votes: object; texts: string[] } };
}

/** Format 1's kernel machines had this many kinds of evidence before those of word pieces. */
const machineKinds = 5;

/** Sets all that format 2 added so that it has no effect: a saved model's answers never change. */
export function fromFormat1({ state, calibration, ...fitted }: Format1): object {
  const rules = state.rules && { ...state.rules, canonical: false };
  const today = (linear: number[], changes: object) => ({
    ...fitted,
    reranker: { linear, hidden: [] },
    exactNames: new Map(),
    leastSimilarity: 0,
    state: { ...state, rules, ...changes },
  });
  if (!state.machine) return today(calibration, {});

  const { likeness, votes, ...rest } = state.machine;
  const machine = { ...rest, kernel: likeness, coefficients: votes, neighbours: rest.texts.length };
  const linear = calibration.toSpliced(machineKinds, 0, 0, 0, 0);
  // Only `ngrams` had rules.
  if (!rules) return today(linear, { machine });
  const index = { termShare: 0, budget: Number.MAX_SAFE_INTEGER };
  return today(linear.toSpliced(-1, 0, ...Array<number>(8).fill(0)), { machine, index, synonyms: new Map() });
}
