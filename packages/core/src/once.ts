/** Computes on the first call, and gives the same value ever after. */
export function once<Value>(compute: () => Value): () => Value {
  let computed: { value: Value } | undefined;
  return () => (computed ??= { value: compute() }).value;
}

/** The value under a key, computed if it is not there yet. */
export function remember<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key)!;
}
