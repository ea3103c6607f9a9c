/** What format 1 has, as far as the migration needs to know. */
interface Format1 {
  state: { rules?: object };
}

/** Sets all that format 2 added so that it has no effect: a saved model's answers never change. */
export function fromFormat1({ state, ...fitted }: Format1): object {
  const rules = state.rules && { ...state.rules, canonical: false };
  return { ...fitted, exactNames: new Map(), leastSimilarity: 0, state: { ...state, rules } };
}
