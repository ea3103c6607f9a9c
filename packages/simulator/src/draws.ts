import type { Random } from '@medvec/core';

export function anyOf<Item>(random: Random, items: readonly Item[]): Item {
  return items[random.below(items.length)];
}

/** Favours the start of the list. */
export function usualOf<Item>(random: Random, items: readonly Item[]): Item {
  const place = random.float();
  return items[Math.floor(place * place * items.length)];
}

/** Draws items in proportion to their weights. */
export class Lottery<Item> {
  private readonly cumulative: number[];

  constructor(
    private readonly items: readonly Item[],
    weightOf: (item: Item) => number,
  ) {
    let total = 0;
    this.cumulative = items.map((item) => (total += weightOf(item)));
  }

  draw(random: Random): Item {
    const { cumulative } = this;
    let low = 0;
    let high = cumulative.length - 1;
    const ticket = random.float() * cumulative[high];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (cumulative[middle] > ticket) high = middle;
      else low = middle + 1;
    }
    return this.items[low];
  }
}
