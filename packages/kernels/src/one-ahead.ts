/**
 * Keeps the workers on one item while the caller uses the result of the one before, and fetches the one after. So
 * two items, and two results, must have room at once.
 */
export async function* oneAhead<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  start: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  let started: Promise<Result> | undefined;
  for await (const item of items) {
    const before = started;
    await before;
    // A failure is heard in its turn, if the caller goes on.
    (started = start(item)).catch(() => {});
    if (before) yield before;
  }
  if (started) yield started;
}
